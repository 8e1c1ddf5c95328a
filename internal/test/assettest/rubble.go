package assettest

import (
	"encoding/binary"
	"encoding/json"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
)

// Rubble returns a .glb file as a simulation exports one: a node and a mesh for each piece, with
// 30 keys a second. The pieces are uneven blocks of about 0.3 m, no two alike. They burst from a
// wall 30 m long, tumble and bounce, and none comes to rest.
func Rubble(pieces, seconds int) []byte {
	type object = map[string]any
	var buffer []byte
	var views, accessors, meshes, nodes, samplers, channels []object
	accessor := func(values any, kind string, count, component int) int {
		data, _ := binary.Append(nil, binary.LittleEndian, values)
		accessors = append(accessors, object{"bufferView": len(views), "type": kind, "count": count, "componentType": component})
		views, buffer = append(views, object{"buffer": 0, "byteOffset": len(buffer), "byteLength": len(data)}), append(buffer, data...)
		return len(accessors) - 1
	}
	const float, short = 5126, 5123
	times := make([]float32, 30*seconds+1)
	for i := range times {
		times[i] = float32(i) / 30
	}
	random, input, roots := rand.New(rand.NewPCG(9, 9)), accessor(times, "SCALAR", len(times), float), []int{}
	scatter := func(reach float32) mgl32.Vec3 {
		return mgl32.Vec3{2*random.Float32() - 1, 2*random.Float32() - 1, 2*random.Float32() - 1}.Mul(reach)
	}
	for i := range pieces {
		positions, normals, indices := block(scatter)
		meshes = append(meshes, object{"primitives": []object{{
			"indices":    accessor(indices, "SCALAR", len(indices), short),
			"attributes": object{"POSITION": accessor(positions, "VEC3", len(positions), float), "NORMAL": accessor(normals, "VEC3", len(normals), float)},
		}}})
		places, turns := tumble(mgl32.Vec3{0.3*float32(i%100) - 15, 0.2 + 0.3*float32(i/100), 0}, len(times), scatter)
		for _, c := range [...]struct {
			path   string
			output int
		}{{"translation", accessor(places, "VEC3", len(times), float)}, {"rotation", accessor(turns, "VEC4", len(times), float)}} {
			channels = append(channels, object{"sampler": len(samplers), "target": object{"node": i, "path": c.path}})
			samplers = append(samplers, object{"input": input, "output": c.output})
		}
		nodes, roots = append(nodes, object{"mesh": i}), append(roots, i)
	}
	text, _ := json.Marshal(object{
		"asset": object{"version": "2.0"}, "scenes": []object{{"nodes": roots}}, "nodes": nodes, "meshes": meshes,
		"animations": []object{{"name": "burst", "samplers": samplers, "channels": channels}},
		"accessors":  accessors, "bufferViews": views, "buffers": []object{{"byteLength": len(buffer)}},
	})
	text = append(text, "   "[:-len(text)&3]...)
	word := func(file []byte, n int) []byte { return binary.LittleEndian.AppendUint32(file, uint32(n)) }
	file := word(word(word([]byte("glTF"), 2), 28+len(text)+len(buffer)), len(text))
	return append(append(word(append(append(file, "JSON"...), text...), len(buffer)), "BIN\x00"...), buffer...)
}

func block(scatter func(reach float32) mgl32.Vec3) (positions, normals []mgl32.Vec3, indices []uint16) {
	var corners [8]mgl32.Vec3
	for i := range corners {
		corners[i] = mgl32.Vec3{float32(i&1) - 0.5, float32(i>>1&1) - 0.5, float32(i>>2) - 0.5}.Mul(0.3).Add(scatter(0.04))
	}
	for _, f := range [...][4]int{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}} {
		n, normal := uint16(len(positions)), corners[f[2]].Sub(corners[f[0]]).Cross(corners[f[3]].Sub(corners[f[1]])).Normalize()
		for _, corner := range f {
			positions, normals = append(positions, corners[corner]), append(normals, normal)
		}
		indices = append(indices, n, n+1, n+2, n, n+2, n+3)
	}
	return positions, normals, indices
}

func tumble(at mgl32.Vec3, keys int, scatter func(reach float32) mgl32.Vec3) (places []mgl32.Vec3, turns []mgl32.Vec4) {
	velocity, spin, turn := scatter(4), scatter(6), mgl32.QuatIdent()
	for range keys {
		places, turns = append(places, at), append(turns, turn.V.Vec4(turn.W))
		velocity[1] -= 9.8 / 30
		at, turn = at.Add(velocity.Mul(1.0/30)), mgl32.QuatRotate(spin.Len()/30, spin.Normalize()).Mul(turn).Normalize()
		if at[1] < 0.15 {
			at[1], velocity, spin = 0.15, mgl32.Vec3{0.7 * velocity[0], 1 - 0.4*velocity[1], 0.7 * velocity[2]}, scatter(6)
		}
	}
	return places, turns
}
