// Package engine draws scenes. It is what a program that embeds Keel calls.
//
//	r, err := engine.New(engine.Config{Width: 1920, Height: 1080, Settings: settings.Multiplayer()})
//	defer r.Close()
//	for running {
//		stats, err := r.Render(world, camera, dt)
//	}
//
// The manual in docs/guide begins with a tutorial.
//
// # Time budgets
//
// With the setting BudgetMS, a renderer keeps frames short, and does slow work beside them: it builds the trees for
// rays, compiles custom materials, streams mips and takes the pictures of probes. With no budget it waits for all
// of that, and settles the light after each cut. A frame then does not depend on the shot before it, and repeats
// bit for bit on one device.
//
// # Goroutines
//
// No call needs a particular thread, except those of package window.
//
//   - [New], [Devices] and [Host.Requirements] may be called from any goroutine. New with [Config.Share] counts as
//     a call on that renderer.
//   - A [Renderer] is for one goroutine at a time, but [Renderer.Prepare] and [Renderer.Preload] may run beside any
//     other call.
//   - Renderers that share a device may have a goroutine each. Those that share a window count as one.
//   - A [Capture] and a [Trace] are safe from any goroutine.
//   - Any number may read a scene, as Render and Preload do, while none changes it or its meshes, materials and
//     images.
//
// Keel calls the host's logger, queue locks and trace writer from goroutines of its own too. It calls
// [Window.NewSurface] only from within New, Render and SetPresentation.
//
// # Logging
//
// [Config.Logger] hears at the level Warn of a lost surface, of a pipeline cache that could not be saved, and of
// each new one of [Stats.Warnings]. It hears at Info of a device that was opened, and at Debug of pipelines,
// swapchains and plans.
//
// # Memory
//
// Textures may take three quarters of what targets, meshes and trees leave of the device's memory. The driver is
// asked for its budget every 64 frames, and one that cannot tell counts as offering 80% of its heap. Panoramas and
// lightmaps are outside that budget. These never stream: mips of 64² and below, cookies, the images of the UI and
// of custom passes, and an image that UpdateImage or DrawInto has changed.
//
// When an allocation fails, textures, meshes or the renderer's own buffers give way, and the call tries again. It
// returns [ErrOutOfMemory] only when none of them has anything left to give.
package engine
