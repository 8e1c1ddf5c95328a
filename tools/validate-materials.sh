#!/usr/bin/env bash
# Bakes a material on a tile and on each model given, and checks the results with the Khronos
# validator, which it installs with npm into a temporary folder. Any error or warning fails.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir "$work/in"

stack='size = 256
rays = 8
layer = [
	{base_color = "#2f5d8a", roughness = 0.4},
	{metallic = 1, mask = [{map = "curvature", from = 0.6}]},
	{base_color = "#4a2c12", mask = [{map = "cavity"}, {map = "noise"}]},
]'
printf '[material]\n%s\n' "$stack" >"$work/in/a tile.toml"
for model in "$root/asset/layered/testdata/step.gltf" "$@"; do
	printf '[material]\nmodel = """%s"""\n%s\n' "$(readlink -f "$model")" "$stack" >"$work/in/$(basename "${model%.*}").toml"
done
go run -C "$root" ./cmd/cook material "$work/in" --out "$work/out" >/dev/null

cd "$work"
npm install --silent --no-save --prefix . gltf-validator
node - out/materials/*.gltf <<'JS'
const fs = require("fs"), path = require("path"), validator = require("gltf-validator");
(async () => {
	for (const file of process.argv.slice(2)) {
		const read = name => new Uint8Array(fs.readFileSync(name));
		const {issues} = await validator.validateBytes(read(file), {
			externalResourceFunction: async uri => read(path.join(path.dirname(file), decodeURIComponent(uri))),
		});
		console.log(`${path.basename(file)}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
		for (const issue of issues.messages.filter(m => m.severity < 2).slice(0, 5)) {
			console.log(`  ${issue.pointer}: ${issue.message}`);
			process.exitCode = 1;
		}
	}
})();
JS
