package gpu

import "github.com/keel/keel/internal/vk"

// Present shows an image, stretched to the window, once all that the graphics queue was given is
// over. The image must hold the swapchain's Signal, with nothing above peakNits, and is left in
// its layout. A frame that the window is not ready for is dropped, which is no error.
func (s *Swapchain) Present(m *Image, layout Layout, peakNits float32) error {
	b := &s.blits[s.shown%len(s.blits)]
	if err := b.Wait(); err != nil {
		return err
	}
	index, ok, err := s.acquire(b.acquired)
	if !ok {
		return err
	}
	if s.Signal != SRGB && s.peakNits != peakNits {
		s.peakNits = peakNits
		s.compositor.describe(hdrMetadata(peakNits))
	}
	if err := b.Reset(); err != nil {
		return err
	}
	c, err := b.Begin(Graphics)
	if err != nil {
		return err
	}
	// The last barrier also holds back the next frame's first timestamp, so that the wait for the
	// window counts in no frame's time.
	reading, writing, target := CopySource.Scope(false), CopyTarget.Scope(false), &s.images[index]
	c.Barriers(Barrier{Everything, reading, m, layout, CopySource.Layout()}, Barrier{writing, writing, target, Undefined, CopyTarget.Layout()})
	c.blit(m, target)
	c.Barriers(Barrier{reading, Everything, m, CopySource.Layout(), layout},
		Barrier{writing, Scope{Stages: Everything.Stages}, target, CopyTarget.Layout(), s.compositor.layout()})
	if _, err := b.submit(c, vk.SemaphoreSubmitInfo{Semaphore: b.acquired, StageMask: Everything.Stages}, s.filled[index]); err != nil {
		return err
	}
	s.shown++
	return s.note(s.compositor.present(index, s.filled[index]), "presenting")
}

// acquire tries a second time with new images, or a window that is being resized would show nothing.
func (s *Swapchain) acquire(signal vk.Semaphore) (index uint32, ok bool, err error) {
	for range 2 {
		drawnFor := s.Signal
		if ready, err := s.Prepare(s.desc); !ready || s.Signal != drawnFor {
			return 0, false, err
		}
		index, result := s.compositor.acquire(signal)
		if err := s.note(result, "acquiring the window's image"); err != nil || result >= 0 {
			return index, result == vk.Success || result == vk.SuboptimalKHR, err
		}
	}
	return 0, false, nil
}

// blit converts the format of one image to another's, and stretches it to fit.
func (c *Commands) blit(from, to *Image) {
	region := vk.ImageBlit{SrcSubresource: from.layer(0, 0), SrcOffsets: from.corners(0), DstSubresource: to.layer(0, 0), DstOffsets: to.corners(0)}
	c.vk.CmdBlitImage(c.handle, from.handle, CopySource.Layout(), to.handle, CopyTarget.Layout(), 1, vk.Plain(c.scratch(), region), vk.FilterNearest)
}

// hdrMetadata describes frames in BT.2020 that were tone mapped to a peak, so that a display
// which reaches it need not map them again. Their average light is left at 0, for unknown.
func hdrMetadata(peakNits float32) vk.HdrMetadataEXT {
	return vk.HdrMetadataEXT{
		DisplayPrimaryRed: vk.XYColorEXT{X: 0.708, Y: 0.292}, DisplayPrimaryGreen: vk.XYColorEXT{X: 0.170, Y: 0.797},
		DisplayPrimaryBlue: vk.XYColorEXT{X: 0.131, Y: 0.046}, WhitePoint: vk.XYColorEXT{X: 0.3127, Y: 0.3290},
		MaxLuminance: peakNits, MaxContentLightLevel: peakNits,
	}
}
