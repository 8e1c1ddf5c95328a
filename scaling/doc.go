// Package scaling chooses the width of each frame so that the GPU holds a time budget.
//
// The controller does not hunt for the width, as a PID loop does. It fits
// time = fixed + scaled × width to the frames that it sees, and solves for the widest
// that fits, less a margin for their noise. It narrows at once and widens calmly.
// Where the least width is not enough, it can have the host shed other work.
//
// The package depends on nothing else in Keel, and allocates only in [New].
//
// # How it chooses
//
//   - It tracks the level and the trend of the time with a Kalman filter, and keeps a margin of about 2.7
//     deviations of its forecast.
//   - It widens by at most 0.05 a frame, and only once the room has lasted.
//   - After one slow frame it narrows for one frame. Small hitches raise the margin to about 5%, and large ones
//     raise it while they recur.
//   - It learns from each change of width what share of the work does not shrink.
//   - A frame under 15% of the budget and a quarter of the forecast counts as a loading screen, and the width is
//     kept for up to 360 of those.
//   - Once the CPU has been over the budget for 8 frames, the GPU may take as long.
//
// Width is given up first and comes back last, so that it never trades with shed work. Shedding falls once there
// has been room for 20 frames, by at most 0.04 a frame. Shedding all should save under 80% of a frame.
//
// If fixed work comes and goes, as cached shadow maps do, report the most of the last few frames in both GPUMS and
// FixedMS, but no frame longer than any of those was. The controller would otherwise take the changes for noise,
// and widen its margin.
//
// The constants were searched for on generated loads, and the tests use other seeds of that generator.
package scaling
