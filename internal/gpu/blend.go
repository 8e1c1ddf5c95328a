package gpu

import "github.com/keel/keel/internal/gpu/internal/vk"

// Blend says how a fragment's colour, src, is combined with what a target holds, dst.
type Blend uint8

// The ways to blend. Each treats alpha as it does colour.
const (
	BlendNone      Blend = iota // src
	BlendOver                   // src + dst × (1 − src's alpha), for premultiplied colour
	BlendAdd                    // src + dst
	BlendMultiply               // dst × src
	BlendRevealage              // dst × (1 − src), for weighted order-independent transparency
)

// Blends has a Blend for each colour target.
type Blends [MaxColorTargets]Blend

var blendFactors = [...]struct{ src, dst vk.BlendFactor }{
	BlendOver:      {vk.BlendFactorOne, vk.BlendFactorOneMinusSrcAlpha},
	BlendAdd:       {vk.BlendFactorOne, vk.BlendFactorOne},
	BlendMultiply:  {vk.BlendFactorZero, vk.BlendFactorSrcColor},
	BlendRevealage: {vk.BlendFactorZero, vk.BlendFactorOneMinusSrcColor},
}

func (b Blend) state() vk.PipelineColorBlendAttachmentState {
	f := blendFactors[b]
	return vk.PipelineColorBlendAttachmentState{
		BlendEnable:         vk.BoolOf(b != BlendNone),
		SrcColorBlendFactor: f.src, DstColorBlendFactor: f.dst, SrcAlphaBlendFactor: f.src, DstAlphaBlendFactor: f.dst,
	}
}
