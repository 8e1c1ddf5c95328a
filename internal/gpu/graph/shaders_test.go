package graph

import _ "embed"

//go:generate sh -c "for f in testdata/*.comp testdata/*.vert testdata/*.frag; do glslc --target-env=vulkan1.2 -O -Werror -o ${DOLLAR}f.spv ${DOLLAR}f || exit; done"

var (
	//go:embed testdata/add.comp.spv
	addShader string
	//go:embed testdata/corners.comp.spv
	cornersShader string
	//go:embed testdata/volume.comp.spv
	volumeShader string
	//go:embed testdata/faces.comp.spv
	facesShader string
	//go:embed testdata/decrement.comp.spv
	decrementShader string
	//go:embed testdata/cover.vert.spv
	coverShader string
	//go:embed testdata/tint.frag.spv
	tintShader string
)
