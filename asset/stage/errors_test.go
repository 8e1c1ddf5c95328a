package stage

import (
	"errors"
	"os"
	"strings"
	"testing"
)

const (
	puppet = "[[model]]\nfile = 'puppet.gltf'\n"
	mane   = puppet + "[[material]]\nname = 'Mane'\n"
	lamp   = "[[light]]\nposition = [0, 1, 0]\ncandela = 1\n"
	lens   = "[[camera]]\neye = [0, 0, 1]\ntarget = [0, 0, 0]\n"
	still  = "[[sequence.shot]]\nseconds = 2\nkeys = [{at = 0, eye = [0, 0, 1], target = [0, 0, 0]}]\n"
	mark   = "[[decal]]\nposition = [0, 0, 0]\nsize = 1\n"
)

// refusals pairs files with how their errors start.
var refusals = map[string]string{
	"version = 2\n[fog]":     "1: this stage is version 2, and Keel reads up to version 1; update Keel",
	"\nversion = '1'":        `2: version is "1"; it takes 1`,
	"\n# Caf\xe9":            "2: the file is not UTF-8",
	"[sun]\rlux = 1\r\n":     "1: lines end in a bare carriage return",
	"[sun]\r\nlux = 1,5\r\n": "2: decimals need a point: write lux = 1.5",
	"[sun]\nlux = .5":        "2: a decimal point needs a digit on each side",
	"[sun]\nshadow = True":   "2: write shadow = true, in lower case",
	lamp + "type = spot # x": `4: this value needs quotes in TOML: write type = "spot"`,
	lamp + "type = “spot”":   "4: TOML needs straight quotes",
	"[sun]\nlux =\u00a01":    "2: this line has a no-break or other unusual space",
	lamp + "candela = 2":     "4: key candela is already defined",

	"\n[[models]]":                                  `2: there is no key "models"; did you mean "model"?`,
	puppet + "[[model]]\n\nfiel = 'a'":              `5: model: there is no key "fiel"; did you mean "file"?`,
	puppet + "[model.extra]\na = 1":                 `3: model: there is no key "extra"`,
	"model = [\n{file = 'a'},\n{Position = 1},\n]":  `3: model: there is no key "Position"; did you mean "position"?`,
	"model = [\n{file = 'a'},\n{name = 'b'},\n]":    "3: model: file is missing",
	"\nsun.direction = [0, 1, 0]\nsun.colour = 1":   `3: sun: there is no key "colour"; did you mean "color"?`,
	"[[probe]]\nbox = 1":                            `2: probe: there is no key "box"; use size, name or position`,
	mane + "shading = 'hair'\nprimaryWidth = 4":     `6: material: there is no key "primaryWidth"; did you mean "primary-width"?`,
	"[[model]]\nfile = 'absent.glb'\n[sun]\nlx = 1": `4: sun: there is no key "lx"; did you mean "lux"?`,
	"[[sun]]":          "1: sun is one section: write [sun]",
	"model = 'a.gltf'": "1: each model is a section: write [[model]]",

	"\n[sequence]":                                                                                            "2: sequence: it needs a [[sequence.shot]]",
	"[sequence]\nshot = 3":                                                                                    "2: sequence: each shot is a section: write [[sequence.shot]]",
	"[[sequence.shot]]\nseconds = 1":                                                                          "1: sequence.shot: it needs camera or keys",
	"[[sequence.shot]]\nseconds = 0\ncamera = 'a'":                                                            "2: sequence.shot: seconds is 0; it takes a number from 0.001",
	"[[sequence.shot]]\nseconds = 1\nkeys = []":                                                               "3: sequence.shot: keys is empty",
	"[[sequence.shot]]\nseconds = 1\nkeys = [\n{at = 0, ey = 1}]":                                             `4: sequence.shot.keys: there is no key "ey"`,
	lens + "name = 'door'\n[[sequence.shot]]\nseconds = 1\ncamera = 'dor'":                                    `7: sequence.shot: there is no camera "dor"; did you mean "door"?`,
	still + "blend = 1":                                                                                       "4: sequence.shot: the first shot has none before it",
	still + still + "blend = 3":                                                                               "7: sequence.shot: blend is 3 seconds, and the shot lasts only 2",
	still + "[[sequence.event]]\nname = 'a'\nat = 2.5":                                                        "6: sequence.event: at is 2.5, and the shots end at 2",
	still + "[[sequence.light]]\nname = 'a'\nkeys = [{at = 0}]":                                               "6: sequence.light.keys: it needs intensity or color",
	still + "[[sequence.light]]\nname = 'a'\nkeys = [{at = 0, intensity = 1}]":                                `5: sequence.light: there is no light "a"`,
	still + "[[sequence.setting]]\nname = 'blom'\nkeys = [{at = 0, value = true}]":                            `5: sequence.setting: there is no setting "blom"`,
	still + "[[sequence.setting]]\nname = 'bloom'\nkeys = [\n{at = 0, value = 7}]":                            `7: sequence.setting.keys: bloom`,
	still + "[[sequence.setting]]\nname = 'bloom'\nkeys = [{at = 1, value = true},\n{at = 1, value = false}]": "7: sequence.setting.keys: at is 1, and must be after the 1",

	puppet + "position = [1, 2]":              "3: model: position is [1, 2]; it takes a list of 3 numbers from -10000000 to 10000000",
	puppet + "rotation = [0, nan, 0]":         "3: model: rotation is [0, NaN, 0]; it takes a list of 3 numbers from -360 to 360",
	puppet + "scale = [1, 0, 1]":              "3: model: scale is [1, 0, 1], which flattens the model",
	puppet + "shadows = ['soft']":             `3: model: shadows holds "soft"; it takes a list of any of "inset", "contact" and "capsule"`,
	puppet + "shadows = true":                 "3: model: shadows is true; it takes a list",
	puppet + "animation = [1]":                `3: model: animation is [1]; it takes the name of a clip, or "none"`,
	puppet + "animation = 'walk'":             `3: model: puppet.gltf has no animation "walk"; did you mean "Walk" or "Jump"?`,
	"[[model]]\nfile = 3":                     "2: model: file is 3; it takes text in quotes",
	"[[model]]\nfile = ''":                    `2: model: file is ""; it takes the name of a file`,
	"[[model]]\nfile = \"a\\fox.glb\"":        "2: model: file holds a control character; between double quotes",
	"[[model]]\nfile = 'absent.glb'":          "2: model: testdata/absent.glb: no such file",
	"[environment]":                           "1: environment: it needs panorama, color, atmosphere or sky",
	"[environment.atmosphere]":                "1: environment: atmosphere needs a [sun]",
	"[environment]\ncolor = 1\nsky = 1":       "2: environment: color is 1; it takes a list of 3 numbers",
	"[environment]\npanorama = '.'":           "2: environment: testdata: it is a folder",
	"environment.panorama = 'dot.png'":        "1: environment: testdata/dot.png: ",
	"[sun]\ndirection = [0, 0, 0]":            "2: sun: direction is [0, 0, 0], which points nowhere",
	"[sun]\nhour = 25":                        "2: sun: hour is 25; it takes a number from 0 to 24",
	"[sun]\nnorth = 5\ndirection = [0, 1, 0]": "2: sun: north needs an hour",
	"[settings]\nblom = true":                 `2: settings: there is no setting "blom"`,
	"base = 'builtin:room'":                   "1: this program has no built-in scenes",
	"[[node]]\nname = 'a'\neye = [0, 0, 0]":   "1: node: target is missing",
	lamp + "type = 'area'":                    `4: light: type is "area"; it takes "point", "spot", "rectangle", "disc", "sphere" or "tube"`,
	lamp + "type = 'spot'":                    "1: light: it needs target or direction",
	lamp + "type = 'point'\ntarget = 1":       `5: light: target needs type = "spot", "rectangle", "disc" or "tube"`,
	lens + "fov = '40'":                       `4: camera: fov is "40"; it takes a number from 0.1 to 179`,
	lens + "f-stop = 0":                       "4: camera: f-stop is 0; it takes a number from 0.5 to 64",
	mark + "color = [255, 0, 0]":              "4: decal: color is [255, 0, 0]; it takes a list of 3 or 4 numbers from 0 to 1",
	mark + "color-texture = 'yard.toml'":      "4: decal: testdata/yard.toml: it is not a PNG, JPEG or WebP image",

	lamp + "type = 'spot'\ndirection = [1, 0, 0]\ntarget = [1, 0, 0]": "5: light: it has both target and direction; keep one",
	lamp + "type = 'spot'\ndirection = [1, 0, 0]\ninner-angle = 50":   "6: light: inner-angle 50 is wider than outer-angle 45",
	lens + "name = 'A'\n" + lens + "name = 'A'":                       `8: camera: another is already named "A"`,
	"[[camera]]\neye = [1, 1, 1]\ntarget = [1, 1, 1]":                 "3: camera: its target is at its eye",

	puppet + "[[material]]\nname = 'mane'":                            `4: material: no model has a material "mane"; did you mean "Mane", "Face", "Paint", "Beard" or "Leaf"?`,
	mane + "shader-parameters = [1]":                                  "5: material: shader-parameters needs a shader",
	mane + "shader = 'a.glsl'\nshader-parameters = [[1, 2, 3, 4, 5]]": "6: material: shader-parameters is a list of lists; it takes a list of up to 4 items",
	mane + "alpha-mode = 'cut'":                                       `5: material: alpha-mode is "cut"; it takes "opaque", "mask" or "blend"`,
	mane + "primary = 1":                                              `5: material: primary needs shading = "hair"`,
	mane + "primary = 1\nshading = 'fur'":                             `6: material: shading is "fur"; it takes "hair", "skin" or "foliage"`,
	mane + "shading = 'hair'\nprimary-width = 33":                     "6: material: primary-width is 33; it takes a number from 1 to 32",
	mane + "shading = 'hair'\nclear-coat = 1":                         "6: material: clear-coat needs a material that is not hair",
	mane + "scatter-color = [1, 1, 1]":                                `5: material: scatter-color needs shading = "skin" or "foliage"`,
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		err := Options{}.newLoader("testdata/my.toml").load(text)
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
	if _, err := Load("absent.toml"); err == nil || !strings.HasPrefix(err.Error(), "absent.toml: no such file") {
		t.Errorf("a missing file: %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	sample, err := os.ReadFile("testdata/yard.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(strings.ReplaceAll(string(sample), "../testdata/", ""))
	for text := range refusals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l := Options{}.newLoader("testdata/my.toml")
		load := l.load
		if strings.ContainsAny(text, `/\`) || strings.Contains(text, "..") {
			load = l.read // Nothing outside testdata is opened.
		}
		if err := load(text); err != nil {
			at, ok := errors.AsType[*lineError](err)
			if !ok || at.line < 1 || at.line > strings.Count(text, "\n")+1 || strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("%q", err)
			}
			return
		}
		l.scene.SetTime(0.5)
		for id, n := range l.scene.Nodes() {
			for _, x := range l.scene.World(id) {
				if x-x != 0 {
					t.Fatalf("%q is at %v", n.Name, l.scene.World(id))
				}
			}
		}
	})
}
