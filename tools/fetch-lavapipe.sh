#!/usr/bin/env bash
# Debian 12's lavapipe is too old for Keel. Where no other device will do, this puts the one from
# bookworm-backports among the user's own Vulkan drivers. It needs no root, and changes neither the
# system's Mesa nor apt's sources and lists.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")/..
drivers=${XDG_DATA_HOME:-$HOME/.local/share}/vulkan/icd.d
manifest=$drivers/keel_lavapipe.json
library=$drivers/keel_lavapipe.so

say() { echo "fetch-lavapipe.sh: $*" >&2; }

fail() {
	say "$*, or set VK_DRIVER_FILES to the manifest of a lavapipe from Mesa 23.2 or newer"
	exit 1
}

is_needed() {
	[[ ! ${VK_DRIVER_FILES-}${VK_ICD_FILENAMES-} ]] &&
		[[ ! -e $manifest || ! -e $library ]] &&
		grep -qsx VERSION_CODENAME=bookworm /etc/os-release &&
		[[ $(go run -C "$root" -buildvcs=false ./cmd/demo devices 2>/dev/null) != *" runs, "* ]]
}

# backports_sources names the backports of each source that may be Debian's archive. It reads none
# of apt's lists, which containers often lack. Debian's signature tells its archive from the others.
backports_sources() {
	# shellcheck disable=SC2016 # These are apt's variables.
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' 'Component: main' |
		sed -nE 's,^(bookworm|bookworm-backports|(old)*stable) (.*),deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] \3 bookworm-backports main,p' |
		sort -u
}

# download leaves the package in the current folder. The rest of apt's settings hold, such as its proxy.
download() {
	mkdir -p lists/partial cache sources.d
	cat >apt.conf <<-END
		#clear APT::Update;
		#clear APT::Default-Release;
		Dir::Etc::SourceList "$PWD/sources.list";
		Dir::Etc::SourceParts "$PWD/sources.d";
		Dir::State::Lists "$PWD/lists";
		Dir::Cache "$PWD/cache";
		Acquire::Languages "none";
	END
	apt-get -c apt.conf update || true # It fails for the sources that are not Debian's.
	apt-get -c apt.conf download mesa-vulkan-drivers/bookworm-backports
}

is_needed || exit 0
say "Keel runs on no device here, so fetching a newer lavapipe from bookworm-backports into $drivers; the system's Mesa stays as it is"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
chmod 755 "$work" # For the user that apt changes to from root.
cd "$work"

backports_sources >sources.list
[[ -s sources.list ]] || fail "apt has no source for Debian 12's main; add one and run this again"
LC_ALL=C download >apt.log 2>&1 ||
	fail "apt cannot fetch it ($(grep -m1 -E '^[WE]: ' apt.log)); run this again when apt's mirror serves bookworm-backports"
dpkg-deb -x mesa-vulkan-drivers_*.deb package
[[ $(LC_ALL=C ldd package/usr/lib/*/libvulkan_lvp.so) != *"not found"* ]] ||
	fail "it needs libraries that this machine lacks; install mesa-vulkan-drivers, which brings them, and run this again"

# The loader finds a relative path from the manifest's folder. The manifest goes last, as it marks the end.
sed -E "s|(\"library_path\": *)\"[^\"]*\"|\1\"./${library##*/}\"|" package/usr/share/vulkan/icd.d/lvp_icd*.json >manifest.json
{ install -D -m 644 package/usr/lib/*/libvulkan_lvp.so "$library" && install -m 644 manifest.json "$manifest"; } 2>/dev/null ||
	fail "cannot write to $drivers; set XDG_DATA_HOME to a folder of yours"
