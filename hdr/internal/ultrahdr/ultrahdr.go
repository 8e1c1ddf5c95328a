// Package ultrahdr joins a JPEG and its gain map into one file. The gain map is described twice: by
// Adobe's XMP, as Ultra HDR 1.0 has it, and by ISO 21496-1. CIPA's Multi-Picture Format says where it is.
package ultrahdr

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Metadata says how a gain map's codes apply, alike in each channel:
//
//	HDR = (SDR + Offset) · 2^(MinStops + (MaxStops - MinStops) · code / 255) - Offset
//
// A display with fewer than HeadroomStops over its white applies that share of the exponent.
type Metadata struct{ MinStops, MaxStops, HeadroomStops, Offset float64 }

const (
	app0, app1, app2 = 0xe0, 0xe1, 0xe2

	startOfImage = "\xff\xd8"
	jfif         = "JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
	isoHeader    = "urn:iso:std:iso:ts:21496:-1\x00" + "\x00\x00\x00\x00" // Both of its versions are 0.
	xmpPacket    = "http://ns.adobe.com/xap/1.0/\x00" + `<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0" %s
</rdf:RDF>
</x:xmpmeta>`
	xmpDirectory = `xmlns:Container="http://ns.google.com/photos/1.0/container/" xmlns:Item="http://ns.google.com/photos/1.0/container/item/">
<Container:Directory><rdf:Seq>
<rdf:li rdf:parseType="Resource"><Container:Item Item:Semantic="Primary" Item:Mime="image/jpeg"/></rdf:li>
<rdf:li rdf:parseType="Resource"><Container:Item Item:Semantic="GainMap" Item:Mime="image/jpeg" Item:Length="%d"/></rdf:li>
</rdf:Seq></Container:Directory>
</rdf:Description>`
	xmpGainMap = `hdrgm:GainMapMin="%.6f" hdrgm:GainMapMax="%.6f" hdrgm:Gamma="1" hdrgm:OffsetSDR="%.6[3]f" hdrgm:OffsetHDR="%.6[3]f"
hdrgm:HDRCapacityMin="0" hdrgm:HDRCapacityMax="%.6f" hdrgm:BaseRenditionIsHDR="False"/>`
)

// Join takes an sRGB picture and its gain map, as package jpeg writes them.
func Join(primary, gainMap []byte, m Metadata) []byte {
	gainMap = slices.Concat(
		header(fmt.Sprintf(xmpGainMap, m.MinStops, m.MaxStops, m.Offset, m.HeadroomStops)), segment(app2, m.iso()), gainMap[len(startOfImage):])
	head := slices.Concat(
		header(fmt.Sprintf(xmpDirectory, len(gainMap))), segment(app2, append([]byte("ICC_PROFILE\x00\x01\x01"), sRGBProfile()...)), segment(app2, []byte(isoHeader)))
	primary = primary[len(startOfImage):]
	primaryBytes := len(head) + len(pictureIndex(0, 0, 0)) + len(primary)
	return slices.Concat(head, pictureIndex(len(head), primaryBytes, len(gainMap)), primary, gainMap)
}

func header(xmp string) []byte {
	return slices.Concat([]byte(startOfImage), segment(app0, []byte(jfif)), segment(app1, fmt.Appendf(nil, xmpPacket, xmp)))
}

func segment(marker byte, data []byte) []byte {
	return pack([]byte{0xff, marker}, uint16(2+len(data)), data)
}

// pack joins values of fixed sizes, big-endian.
func pack(values ...any) (data []byte) {
	for _, v := range values {
		data, _ = binary.Append(data, binary.BigEndian, v)
	}
	return data
}

func (m Metadata) iso() []byte {
	const appliesInBaseColorSpace, baseHeadroom, gamma, denominator = 0x40, 0, 1, 1 << 16
	data := append([]byte(isoHeader), appliesInBaseColorSpace)
	for _, x := range []float64{baseHeadroom, m.HeadroomStops, m.MinStops, m.MaxStops, gamma, m.Offset, m.Offset} {
		data = pack(data, int32(math.Round(x*denominator)), uint32(denominator))
	}
	return data
}

// pictureIndex is the Multi-Picture Format's segment, for a place in the file. It is a TIFF directory.
func pictureIndex(at, primaryBytes, gainMapBytes int) []byte {
	const (
		versionTag, countTag, entriesTag = 0xb000, 0xb001, 0xb002
		long, undefined                  = 4, 7
		primaryImage                     = 0x030000
		tiffAt, entriesAt                = 8, 50 // In the segment, and from the TIFF header.
	)
	return segment(app2, pack(
		[]byte("MPF\x00MM\x00*"), uint32(8), uint16(3),
		[]uint16{versionTag, undefined}, uint32(4), []byte("0100"),
		[]uint16{countTag, long}, []uint32{1, 2},
		[]uint16{entriesTag, undefined}, []uint32{32, entriesAt},
		uint32(0),
		[]uint32{primaryImage, uint32(primaryBytes), 0, 0},
		[]uint32{0, uint32(gainMapBytes), uint32(primaryBytes - at - tiffAt), 0},
	))
}
