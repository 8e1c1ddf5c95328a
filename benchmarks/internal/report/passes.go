package report

import "strings"

// purposes says what each family of passes does, by the first words of their names.
var purposes = map[string]string{
	"upload":          "Copies what changed to the device",
	"move":            "Gives moved instances their new places",
	"restyle":         "Applies changed tints and flags",
	"deform":          "Skins and morphs meshes",
	"sway":            "Bends meshes in the wind",
	"displace":        "Runs custom materials' vertex code",
	"cull":            "Picks what to draw",
	"draws":           "Turns the picked clusters into draws",
	"visibility":      "Finds the nearest triangle in each pixel",
	"sort-tiles":      "Sorts tiles by the materials in them",
	"gbuffer":         "Writes each pixel's material and normal",
	"lobes":           "Writes sheen, anisotropy and other extra lobes",
	"depth-pyramid":   "Reduces depth, for occlusion culling",
	"object-id":       "Writes which node each pixel shows",
	"decals":          "Projects decals onto surfaces",
	"fluids":          "Draws fluids",
	"counters":        "Reads back what was drawn and occluded",
	"shadows":         "Draws the shadow maps",
	"shadow":          "Traces and filters shadow rays",
	"bounce":          "Bounces a flashlight's light",
	"sky":             "Computes and draws the sky",
	"classify":        "Sorts tiles by their shading models",
	"binning":         "Finds the lights of each tile",
	"ssao":            "Screen-space ambient occlusion",
	"ssr":             "Screen-space reflections",
	"reflection":      "Traces and filters reflections",
	"reflections":     "Combines reflections and ambient light",
	"reflected":       "Traces reflections",
	"refracted":       "Traces rays through solid glass",
	"place-instances": "Gives rays the instances' new places",
	"refit":           "Fits the trees that rays walk to what moved",
	"resample":        "Scales the picture to the output's size",
	"mirror":          "Shows mirrors' own views",
	"texture":         "Keeps a view as a texture",
	"view":            "Shows an intermediate target",
	"gi":              "Traces and filters indirect light",
	"contact":         "Screen-space contact shadows",
	"capsules":        "Soft shadows of characters",
	"fog":             "Lights the fog",
	"lighting":        "Shades the G-buffer",
	"skin":            "Scatters light under skin",
	"translucency":    "Collects, sorts and shades translucent layers",
	"pick":            "Finds what is under a pixel",
	"picks":           "Reads back what was picked",
	"outline":         "Outlines selected nodes",
	"taa":             "Anti-aliases, and scales to the output's size",
	"particles":       "Lights and draws particles",
	"metering":        "Measures brightness, for exposure",
	"lens":            "Measures defocus and motion",
	"defocus":         "Depth of field",
	"smear":           "Motion blur",
	"local-exposure":  "Evens out bright and dark regions",
	"bloom":           "Blurs highlights",
	"flares":          "Lens flares",
	"outlines":        "Draws the bounds of occluded instances",
	"ui":              "Draws the UI and debug lines",
	"present":         "Tone maps, grades and encodes the output",
	"release imports": "Hands shared images back to their owners",
}

// purposeOf explains a pass by the longest start of its name that is known, and is "" for a host's own.
func purposeOf(pass string) string {
	note := ""
	for suffix, text := range map[string]string{"-late": ", after occlusion", "-shadows": ", for the shadow maps"} {
		if strings.HasSuffix(pass, suffix) {
			note = text
		}
	}
	for end := len(pass); end > 0; end = strings.LastIndexByte(pass[:end], '-') {
		if purpose, ok := purposes[pass[:end]]; ok {
			return purpose + note
		}
	}
	return ""
}
