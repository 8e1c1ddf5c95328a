package meshlet

import (
	"reflect"
	"slices"
	"testing"
)

func TestALibraryFindsOnlyWhatItWasBuiltFrom(t *testing.T) {
	var built Library
	m, other := faceted(torus(20, 12)), plane(3)
	built.Add(m, rigid)
	built.Add(other, rigid)
	l, err := DecodeLibrary(built.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(l.Find(m, rigid), Build(m, rigid)) || l.Find(other, rigid) == nil || l.Find(m, leafy) != nil {
		t.Error("it does not give what Build does, for just those options")
	}
	if m.Normals[5][0] += 0.1; l.Find(m, rigid) != nil {
		t.Error("it has an edited mesh")
	}
}

func TestNoDamagedLibraryNamesWhatIsNotThere(t *testing.T) {
	var built Library
	m := faceted(torus(8, 5))
	built.Add(m, rigid)
	good := built.Encode()
	for at := range good {
		if _, err := DecodeLibrary(good[:at]); err == nil && at > 0 {
			t.Fatalf("%d of %d bytes are taken for all", at, len(good))
		}
		damaged := slices.Clone(good)
		damaged[at] ^= 0xc1
		l, _ := DecodeLibrary(damaged)
		h := l.Find(m, rigid)
		for i := 0; h != nil && i < len(h.Clusters); i++ {
			if v := int(slices.Max(h.IndicesOf(&h.Clusters[i]))) - len(m.Positions); v >= 0 && int(h.Added[v].Source) >= len(m.Positions) {
				t.Fatalf("with byte %d changed, a vertex has no source", at)
			}
		}
	}
}
