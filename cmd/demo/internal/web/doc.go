// Package web holds the ES modules and the style sheet that Keel's pages share.
//
// A served page mounts [Files] at a path that ends in /web/, links web.css, and imports the modules by
// relative paths, which the type checker follows too. Its policy must allow blob: images. A page that
// is one file gets them from [ImportMap]. No module makes a request, or parses text as markup.
//
// # picture.js
//
//	const picture = await decode(blob, {paperWhite: 203, peak: 1000});
//	picture.width, picture.height, picture.encoding // "srgb" or "pq"
//	picture.at(u, v) // {x, y, signal: [r, g, b], codes: [r, g, b], nits: [r, g, b], luminance}
//
// The blob is any image that the browser reads. A PNG of 8 or 16 bits whose cICP chunk says ST 2084, as
// hdr.EncodePQPNG writes, is "pq", and all else is "srgb", with its white at paper white. The browser
// decodes 8 bits, and quickly. Sixteen are decoded in script. The option encoding: "pq" marks a file
// that cannot say so itself, such as a JPEG, which is then never shown in true HDR.
//
// u and v run from 0 to 1, from the top left, so that two pictures need not be of one size. Codes have
// 8 bits for sRGB and 10 for PQ. Nits are BT.709, and negative outside that gamut.
//
// # view.js
//
//	const view = new View(element); // It fills the element, whose size the page sets.
//	await view.show(left, right);   // Pictures. With one missing, the other fills the view.
//	view.set({layout: "wipe"});     // Or "side", "left" or "right".
//	view.set({labels: ["A", "B"]}); // The readout leaves out what follows " · " in one.
//	view.set({stops: 1});           // Darkens both sides, so that HDR's highlights fit an SDR screen.
//	view.set({shading: "picture"}); // Or "false-color" or "warnings": the right side, with a legend.
//	view.set({size: [1920, 1080]}); // What 100% means, if smaller pictures stand in. Else the larger one's.
//	view.fit(); view.zoomBy(2); view.actualSize();
//	view.pointAt(event)             // {u, v, side: 0 or 1}, or null off the picture.
//	view.claims = event => false;   // True leaves a pointerdown, wheel or keydown to the page.
//	view.overlay                    // An element over the left picture, for the page's own marks.
//	hdrScreen                       // A MediaQueryList: whether the screen shows HDR.
//
// At zero stops a PQ picture is shown in true HDR where the screen can, and elsewhere clipped at paper
// white. Both sides share one zoom and pan. A drag pans, the wheel zooms, and a double click fits. With
// the focus in the view, the arrows pan, + and - zoom, 0 fits and 1 is the actual size. The divider is a
// slider of its own, and claims is never asked about it. A page that claims a drag listens on the
// element, and captures the pointer itself. A line at the foot reads RGB and nits under the pointer.
//
// # scopes.js
//
//	const scopes = new Scopes(element); // Or new Scopes(element, ["parade", "gamut"]).
//	scopes.show(picture);               // Or scopes.show(picture, Infinity), to count every pixel.
//
// It adds a figure of the class "scope" for each of "parade", "histogram", "vectorscope" and "gamut",
// in a grid that the page may restyle. It counts at most 65,536 evenly spaced pixels by default, and
// draws at the next animation frame, so that of many pictures only the last is measured. measure.js has
// the counting alone.
package web
