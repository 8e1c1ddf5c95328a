// Settingsgen writes the Go that follows from the module's settings.toml files. go generate runs it in package
// settings. Each table is a setting, with these keys:
//
//   - help is a sentence for users. It is also the field's comment, unless doc gives one.
//   - takes is "on or off" if it is left out. Otherwise it is "MIN to MAX", "a whole number from MIN to MAX", "a
//     power of two from MIN to MAX", "an RGB colour from MIN to MAX", "low, medium, high or ultra", "auto, or MIN
//     to MAX", where the field holds 0 for auto, or "on, off, or MIN to MAX", where the key on gives the number
//     that on stands for.
//   - default is its value in campaign, or levels has its four values from low quality to ultra.
//   - presets has its value in multiplayer, classic or neutral, where that differs.
//   - cost has its cheapest and its costliest value.
//   - replan is true if declaring the frame reads it, and "when-zero" if only a change to or from zero needs a new
//     plan.
//   - post is true if it acts after TAA, so that a change leaves a settled picture settled.
//   - order is its place in settings.All. Without one it follows the setting above it in the file, or goes to the
//     end.
//   - group is its heading in menus. Without one it has that of the setting before it in that order.
//   - value, type and extra stand in place of takes: a value that is written in package settings, the field's Go
//     type, and a second field that the value sets.
package main
