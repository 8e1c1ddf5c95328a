package gpu

import (
	"cmp"
	"image"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// Load says what a raster pass finds in a target.
type Load = vk.AttachmentLoadOp

// The ways to load a target. Clear sets it to its ClearValue.
const (
	Keep    = vk.AttachmentLoadOpLoad
	Clear   = vk.AttachmentLoadOpClear
	Discard = vk.AttachmentLoadOpDontCare
)

// Attachment is a target of a raster pass.
type Attachment struct {
	Image *Image
	Load  Load
	// ClearValue goes in every channel, as in [Commands.Clear]. For depth, zero is far.
	ClearValue float32
}

func rect(r image.Rectangle) vk.Rect2D {
	return vk.Rect2D{
		Offset: vk.Offset2D{X: int32(r.Min.X), Y: int32(r.Min.Y)},
		Extent: vk.Extent2D{Width: uint32(r.Dx()), Height: uint32(r.Dy())},
	}
}

// BeginRaster starts drawing to an area of some targets, of which one may be depth.
func (c *Commands) BeginRaster(area image.Rectangle, targets []Attachment) {
	a := c.scratch()
	info := vk.New(a, vk.RenderingInfo{RenderArea: rect(area), LayerCount: 1})
	colors := vk.Make[vk.RenderingAttachmentInfo](a, len(targets))[:0]
	for _, t := range targets {
		attachment := vk.RenderingAttachmentInfo{
			ImageView: cmp.Or(t.Image.stored, t.Image.view), ImageLayout: vk.ImageLayoutColorAttachmentOptimal, LoadOp: t.Load, ClearValue: t.Image.Format.clearValue(t.ClearValue),
		}
		if t.Image.Format == D32F {
			attachment.ImageLayout = vk.ImageLayoutDepthAttachmentOptimal
			info.PDepthAttachment = vk.New(a, attachment)
		} else {
			colors = append(colors, attachment)
		}
	}
	info.ColorAttachmentCount, info.PColorAttachments = uint32(len(colors)), vk.New(a, colors...)
	c.vk.CmdBeginRendering(c.handle, info)

	c.vk.CmdSetScissor(c.handle, 0, 1, vk.Plain(a, info.RenderArea))
	c.Viewport(area, 0, 0)
	c.Faces(false, false)
}

// Viewport lays clip space over an area, shifted by some pixels.
func (c *Commands) Viewport(area image.Rectangle, x, y float32) {
	viewport := vk.Viewport{X: float32(area.Min.X) + x, Y: float32(area.Min.Y) + y, Width: float32(area.Dx()), Height: float32(area.Dy()), MaxDepth: 1}
	c.vk.CmdSetViewport(c.handle, 0, 1, vk.Plain(c.scratch(), viewport))
}

// ClearDepth empties parts of the area that is being drawn.
func (c *Commands) ClearDepth(parts []image.Rectangle) {
	if len(parts) == 0 {
		return
	}
	a := c.scratch()
	rects := vk.Make[vk.ClearRect](a, len(parts))
	for i, part := range parts {
		rects[i] = vk.ClearRect{Rect: rect(part), LayerCount: 1}
	}
	c.vk.CmdClearAttachments(c.handle, 1, vk.Plain(a, vk.ClearAttachment{AspectMask: vk.ImageAspectDepthBit}), uint32(len(rects)), &rects[0])
}

// EndRaster ends what BeginRaster began.
func (c *Commands) EndRaster() {
	c.vk.CmdEndRendering(c.handle)
	c.releaseTargets()
}

// Faces says whether the backs of triangles are culled, and whether their fronts wind clockwise.
func (c *Commands) Faces(cullBacks, clockwise bool) {
	cull := vk.CullModeNone
	if cullBacks {
		cull = vk.CullModeBackBit
	}
	front := vk.FrontFaceCounterClockwise
	if clockwise {
		front = vk.FrontFaceClockwise
	}
	c.vk.CmdSetCullMode(c.handle, cull)
	c.vk.CmdSetFrontFace(c.handle, front)
}

// UseIndices sets the buffer of indices for DrawIndexed and DrawIndirect. Short ones have 16 bits, and others 32.
func (c *Commands) UseIndices(b *Buffer, short bool) {
	kind := vk.IndexTypeUint32
	if short {
		kind = vk.IndexTypeUint16
	}
	c.vk.CmdBindIndexBuffer(c.handle, b.handle, 0, kind)
}

// Draw draws a list of triangles.
func (c *Commands) Draw(vertices int) { c.DrawInstances(vertices, 0, 1) }

// DrawInstances is Draw for some instances.
func (c *Commands) DrawInstances(vertices, first, instances int) {
	if c.ready() {
		c.vk.CmdDraw(c.handle, uint32(vertices), uint32(instances), 0, uint32(first))
	}
}

// DrawIndexed draws a range of the indices.
func (c *Commands) DrawIndexed(first, indices int) {
	if c.ready() {
		c.vk.CmdDrawIndexed(c.handle, uint32(indices), 1, uint32(first), 0, 0)
	}
}

// DrawBytes is the size of one draw in a buffer: the five words of VkDrawIndexedIndirectCommand.
const DrawBytes = 20

// MostDraws is how many every device can make in one call.
const MostDraws = 1 << 22

// DrawIndirect makes the draws that a buffer holds from the first on. Their number, which is at
// most limit, is the word of counts at countOffset.
func (c *Commands) DrawIndirect(draws *Buffer, first, limit int, counts *Buffer, countOffset int) {
	if c.ready() {
		c.vk.CmdDrawIndexedIndirectCount(c.handle, draws.handle, uint64(first*DrawBytes), counts.handle, uint64(countOffset), uint32(limit), DrawBytes)
	}
}

// rasterState has no vertex input, since shaders fetch their own vertices.
func rasterState(a *vk.Arena, desc *PipelineDesc) *vk.GraphicsPipelineCreateInfo {
	var formats []vk.Format
	var blends []vk.PipelineColorBlendAttachmentState
	for _, format := range desc.Colors {
		if format == 0 {
			break
		}
		blend := vk.PipelineColorBlendAttachmentState{
			BlendEnable:         vk.BoolOf(desc.Blends),
			SrcColorBlendFactor: vk.BlendFactorOne, DstColorBlendFactor: vk.BlendFactorOneMinusSrcAlpha,
			SrcAlphaBlendFactor: vk.BlendFactorOne, DstAlphaBlendFactor: vk.BlendFactorOneMinusSrcAlpha,
		}
		if !desc.DepthOnly {
			blend.ColorWriteMask = vk.ColorComponentRBit | vk.ColorComponentGBit | vk.ColorComponentBBit | vk.ColorComponentABit
		}
		formats, blends = append(formats, vk.Format(format.own())), append(blends, blend)
	}
	dynamic := []vk.DynamicState{vk.DynamicStateViewport, vk.DynamicStateScissor, vk.DynamicStateCullMode, vk.DynamicStateFrontFace}
	return vk.New(a, vk.GraphicsPipelineCreateInfo{
		PNext: vk.Next(a, vk.PipelineRenderingCreateInfo{
			ColorAttachmentCount: uint32(len(formats)), PColorAttachmentFormats: vk.Plain(a, formats...), DepthAttachmentFormat: vk.Format(desc.Depth),
		}),
		PVertexInputState:   vk.New(a, vk.PipelineVertexInputStateCreateInfo{}),
		PInputAssemblyState: vk.New(a, vk.PipelineInputAssemblyStateCreateInfo{Topology: vk.PrimitiveTopologyTriangleList}),
		PViewportState:      vk.New(a, vk.PipelineViewportStateCreateInfo{ViewportCount: 1, ScissorCount: 1}),
		PRasterizationState: vk.New(a, vk.PipelineRasterizationStateCreateInfo{
			DepthClampEnable: vk.BoolOf(desc.DepthClamp), LineWidth: 1,
			DepthBiasEnable: vk.BoolOf(desc.SlopeBias != 0), DepthBiasSlopeFactor: -desc.SlopeBias,
		}),
		PMultisampleState: vk.New(a, vk.PipelineMultisampleStateCreateInfo{RasterizationSamples: vk.SampleCount1Bit}),
		PDepthStencilState: vk.New(a, vk.PipelineDepthStencilStateCreateInfo{
			DepthTestEnable: vk.BoolOf(desc.Depth != 0), DepthWriteEnable: vk.BoolOf(desc.Depth != 0 && !desc.Blends), DepthCompareOp: vk.CompareOpGreaterOrEqual,
		}),
		PColorBlendState: vk.New(a, vk.PipelineColorBlendStateCreateInfo{AttachmentCount: uint32(len(blends)), PAttachments: vk.Plain(a, blends...)}),
		PDynamicState:    vk.New(a, vk.PipelineDynamicStateCreateInfo{DynamicStateCount: uint32(len(dynamic)), PDynamicStates: vk.Plain(a, dynamic...)}),
	})
}
