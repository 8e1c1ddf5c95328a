package main

import "github.com/spf13/cobra"

type viewFlags struct {
	rendererFlags
	scene     sceneFlags
	keys      string
	printKeys bool
}

func viewCommand() *cobra.Command {
	var f viewFlags
	c := &cobra.Command{
		Use:   "view [SCENE]",
		Short: "Look at a scene in a window",
		Long:  "Look at a scene in a window. F1 lists the keys, and Tab opens the settings.\nFiles reload when they are saved.",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return f.show(args) },
	}
	f.register(c)
	f.registerTrace(c)
	f.scene.register(c)
	c.Flags().StringVar(&f.keys, "keys", "", "change keys as a TOML `FILE` says; the default is keel/keys.toml in the user's configuration folder")
	c.Flags().BoolVar(&f.printKeys, "print-keys", false, "print the keys, in the form of that file, and exit")
	return c
}
