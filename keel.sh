#!/usr/bin/env bash
# Builds Keel and runs its demo or its tests, or packs it for Windows. On Debian or Ubuntu it first
# installs the system packages that the job needs and the machine lacks, and on Debian 12 with no
# usable GPU it fetches a newer lavapipe.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")
mingw=x86_64-w64-mingw32
missing=()

usage() {
	echo "usage: keel.sh demo [ARGS]   build the demo and run it"
	echo "       keel.sh test [ARGS]   run the tests; ARGS go to go test, and -short leaves out the slow ones"
	echo "       keel.sh windows [ZIP] pack demo.exe and cook.exe, by default as out/keel-windows.zip"
}

say() { echo "keel.sh: $*" >&2; }

has_program() {
	local name
	for name; do
		command -v "$name" >/dev/null && return
	done
	return 1
}

has_headers() {
	local name
	for name; do
		[[ -e /usr/include/$name || -e /usr/local/include/$name ]] || return
	done
}

has_library() { [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1 "* ]]; }

# has_manifest PATTERN looks where the Vulkan loader finds drivers and layers.
has_manifest() {
	compgen -G "/usr/share/vulkan/$1" >/dev/null || compgen -G "/usr/local/share/vulkan/$1" >/dev/null ||
		compgen -G "/etc/vulkan/$1" >/dev/null
}

is_ubuntu() { grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release; }

# Go fetches Keel's dependencies over HTTPS, and a bare system trusts nobody.
find_missing_to_fetch() {
	[[ -s ${SSL_CERT_FILE-} ]] || compgen -G '/etc/ssl/certs/*' >/dev/null || ! has_program apt-get || missing+=(ca-certificates)
}

# These look for the things themselves, so that a vendor's driver or a toolchain of your own counts.
find_missing_to_draw() {
	has_program "$(go env CC | cut -d' ' -f1)" || missing+=(gcc)
	[[ -e /usr/include/stdlib.h ]] || missing+=(libc6-dev)
	has_library libvulkan.so.1 || missing+=(libvulkan1)
	[[ ${VK_DRIVER_FILES-}${VK_ICD_FILENAMES-} ]] || has_manifest 'icd.d/*.json' || missing+=(mesa-vulkan-drivers)
}

# GLFW is compiled with the demo. GOFLAGS=-tags=nowindow leaves it out, and -tags=wayland picks Wayland.
find_missing_for_window() {
	case $(go env GOFLAGS) in
	*nowindow*) return ;;
	*wayland*) find_missing_for_wayland ;;
	*) has_headers X11/{Xcursor/Xcursor,extensions/{Xrandr,Xinerama,XInput2,xf86vmode}}.h || missing+=(xorg-dev) ;;
	esac
	has_headers GL/glx.h || missing+=(libgl1-mesa-dev)
}

find_missing_for_wayland() {
	has_headers wayland-client.h || missing+=(libwayland-dev)
	has_headers xkbcommon/xkbcommon.h || missing+=(libxkbcommon-dev)
}

find_missing_to_test() {
	if [[ $(go env GOFLAGS) != *nowindow* ]]; then
		has_program Xvfb || missing+=(xvfb)
		has_program xdotool || missing+=(xdotool)
		has_program weston || missing+=(weston)
		find_missing_for_wayland
	fi
	[[ -e /usr/include/vulkan/vulkan_core.h ]] || missing+=(libvulkan-dev)
	has_manifest explicit_layer.d/VkLayer_khronos_validation.json || missing+=(vulkan-validationlayers)
	has_program git || missing+=(git)
	has_program glslc || missing+=(glslc)
	has_program ffmpeg || missing+=(ffmpeg)
	has_program blender || missing+=(blender python3-numpy) # Its glTF exporter needs NumPy.
	if has_program chromium chromium-browser google-chrome google-chrome-stable; then
		return
	elif is_ubuntu; then # A snap needs a running snapd, which containers lack.
		say "the benchmark report's browser test needs Chromium or Chrome. Ubuntu has Chromium only as a snap, so that is left to you: sudo snap install chromium"
	else
		missing+=(chromium)
	fi
}

find_missing_to_pack() {
	has_program $mingw-gcc || missing+=(gcc-mingw-w64-x86-64-win32)
	has_program zip || missing+=(zip)
}

install_missing() {
	((${#missing[@]})) || return 0
	local install="apt-get install -y --no-install-recommends ${missing[*]}" sudo=
	say "this machine lacks ${missing[*]}"
	if ! has_program apt-get; then
		say "those are Debian's names; install this system's equivalents, and run this again"
		exit 1
	fi
	if (($(id -u) != 0)); then
		sudo=sudo
	fi
	local command="${sudo:+sudo }apt-get update && ${sudo:+sudo }$install"
	if [[ $sudo ]] && ! may_sudo; then
		say "it may not install them. Run this, and then keel.sh again:"
		echo "  $command" >&2
		exit 1
	fi
	say "installing them: $command"
	[[ $job == windows ]] || compile_standard_library &>/dev/null &
	# One unreachable source fails the update, and need not stop the install.
	$sudo apt-get update >&2 || true
	# shellcheck disable=SC2086 # $install is a list of words.
	if ! $sudo env DEBIAN_FRONTEND=noninteractive $install >&2 </dev/null; then
		say "this failed: $command"
		exit 1
	fi
	wait
}

# Installing leaves a core idle, and most of Go's own packages need nothing that it brings.
compile_standard_library() {
	go list -C "$root" -e -deps -f '{{if .Standard}}{{.ImportPath}}{{end}}' ./cmd/demo | xargs go build -C "$root"
}

# may_sudo asks for a password only where someone can type it.
may_sudo() { has_program sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; }

# Unoptimised, lavapipe's shaders compile up to five times as fast and run a third as fast, which suits most tests.
test_unoptimised() { GALLIVM_PERF=${GALLIVM_PERF-nopt} go test -timeout 20m "$@"; }

# test_all runs the tests that begin with slow.Frames beside the others, with optimised shaders.
test_all() {
	local frames status=0
	frames="^($(grep -h -B1 'slow\.Frames(t)' engine/*_test.go | sed -nE 's/^func (Test[^(]*).*/\1/p' | paste -sd'|' -))\$"
	go test -c -o /dev/null ./engine # Or both would build it.
	GALLIVM_PERF='' go test -timeout 20m -vet=off -run "$frames" ./engine "$@" &
	test_unoptimised -skip "$frames" ./engine ./... "$@" || status=$? # The longest starts first, or it would end alone.
	wait $! && return $status
}

# notices prints the licences of Go and of each module that the commands link.
notices() {
	local name folder file
	{
		echo "Go $(go env GOROOT)"
		go list -C "$root" -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/{demo,cook} | sort -u
	} | while read -r name folder; do
		for file in "$folder"/{,glfw/}{LICEN[CS]E,COPYING}*; do
			[[ ! -f $file ]] || printf '==== %s: %s\n\n%s\n\n' "$name" "${file#"$folder"/}" "$(<"$file")"
		done
	done
}

pack_for_windows() {
	local zip=$1
	stage=$(mktemp -d)
	trap 'rm -r "$stage"' EXIT
	export GOOS=windows GOARCH=amd64 CC=$mingw-gcc
	go build -C "$root" -buildvcs=false -trimpath -ldflags='-s -w -extldflags=-static' -o "$stage/keel/" ./cmd/{demo,cook}
	if $mingw-objdump -p "$stage"/keel/*.exe | grep 'DLL Name' | grep -viE ' (gdi32|kernel32|msvcrt|shell32|user32)\.dll' >&2; then
		say "the programs need those, which Windows may not have"
		exit 1
	fi
	cp "$root/LICENSE" "$stage/keel/LICENSE.txt"
	cp "$root/tools/blender/keel.py" "$stage/keel/"
	cp "$root/docs/windows.txt" "$stage/keel/README.txt"
	notices >"$stage/keel/NOTICES.txt"
	(cd "$stage" && zip -qr keel.zip keel)
	mkdir -p "$(dirname "$zip")"
	mv -T "$stage/keel.zip" "$zip"
	echo "$zip"
}

case ${1-} in
demo | test | windows) ;;
-h | --help | help) usage && exit 0 ;;
*) usage >&2 && exit 2 ;;
esac
job=$1
shift
if ! has_program go; then
	say "Go is not on PATH; get it from https://go.dev/dl"
	exit 1
fi
export CGO_ENABLED=1
find_missing_to_fetch
if [[ $job == windows ]]; then
	find_missing_to_pack
	install_missing
	pack_for_windows "${1-out/keel-windows.zip}"
	exit
fi
find_missing_to_draw
find_missing_for_window
if [[ $job == test ]]; then
	find_missing_to_test
fi
install_missing
[[ $job == test || -e $root/demo ]] || say "building the demo, which takes a minute or so the first time"
"$root/tools/fetch-lavapipe.sh"

if [[ $job == demo ]]; then
	go build -C "$root" -buildvcs=false -o demo ./cmd/demo
	exec "$root/demo" "$@" # In the caller's folder, where the paths in ARGS make sense.
fi
cd "$root"
if [[ " $*" =~ \ --?(test\.)?(run|skip|short|list|bench|fuzz|cover) ]]; then # These choose tests, or must see them all.
	test_unoptimised ./engine ./... "$@"
else
	test_all "$@"
fi
[[ " $* " != *" -short "* ]] || exit 0
say "again, checking every pointer that crosses into C"
GOEXPERIMENT=cgocheck2 test_unoptimised ./internal/gpu/... "$@"
