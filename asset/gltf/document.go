package gltf

import (
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"
)

// document is the JSON of a model, as far as Keel reads it. encoding/json matches names
// whatever their case, so only extensions need tags. A pointer marks a default that is not zero.
type document struct {
	header
	ExtensionsUsed []string

	Scene  ref
	Scenes []struct {
		Name  string
		Nodes []ref
	}
	Nodes       []nodeJSON
	Meshes      []meshJSON
	Skins       []skinJSON
	Animations  []animationJSON
	Cameras     []cameraJSON
	Materials   []materialJSON
	Textures    []textureJSON
	Samplers    []samplerJSON
	Images      []imageJSON
	Accessors   []accessorJSON
	BufferViews []bufferViewJSON
	Buffers     []bufferJSON
	Extensions  struct {
		Punctual struct{ Lights []lightJSON } `json:"KHR_lights_punctual"`
	}
}

type nodeJSON struct {
	Name               string
	Children           []ref
	Mesh, Skin, Camera ref
	Matrix             tuple[mgl32.Mat4]
	Translation, Scale tuple[mgl32.Vec3]
	Rotation           tuple[mgl32.Vec4]
	Weights            []float32
	Extensions         struct {
		Punctual   struct{ Light ref }                 `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]ref } `json:"EXT_mesh_gpu_instancing"`
	}
}

type meshJSON struct {
	Name       string
	Primitives []primitiveJSON
	Weights    []float32
}

type primitiveJSON struct {
	Attributes        map[string]ref
	Indices, Material ref
	Mode              *integer
	Targets           []map[string]ref
}

type skinJSON struct {
	Name                string
	Joints              []ref
	InverseBindMatrices ref
}

type animationJSON struct {
	Name     string
	Channels []channelJSON
	Samplers []curveJSON
}

type channelJSON struct {
	Sampler ref
	Target  struct {
		Node ref
		Path string
	}
}

type curveJSON struct {
	Input, Output ref
	Interpolation string
}

type cameraJSON struct {
	Name, Type   string
	Perspective  struct{ Yfov, Znear float32 }
	Orthographic struct{ Ymag, Znear, Zfar float32 }
}

type lightJSON struct {
	Name, Type string
	Color      tuple[mgl32.Vec3]
	Intensity  *float32
	Range      float32
	Spot       struct {
		InnerConeAngle float32
		OuterConeAngle *float32
	}
}

type materialJSON struct {
	Name                 string
	PbrMetallicRoughness struct {
		BaseColorFactor                            tuple[mgl32.Vec4]
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *mapJSON
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *mapJSON

	EmissiveFactor tuple[mgl32.Vec3]
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extras         json.RawMessage // Any JSON at all.
	Extensions     struct {
		Unlit              *struct{}                           `json:"KHR_materials_unlit"`
		Emissive           struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
		Refraction         struct{ Ior *float32 }              `json:"KHR_materials_ior"`
		Specular           specularJSON                        `json:"KHR_materials_specular"`
		SpecularGlossiness *specularGlossinessJSON             `json:"KHR_materials_pbrSpecularGlossiness"`
		ClearCoat          clearCoatJSON                       `json:"KHR_materials_clearcoat"`
		Transmission       transmissionJSON                    `json:"KHR_materials_transmission"`
		Volume             *volumeJSON                         `json:"KHR_materials_volume"`
	}
}

type specularJSON struct {
	SpecularFactor                        *float32
	SpecularColorFactor                   tuple[mgl32.Vec3]
	SpecularTexture, SpecularColorTexture *mapJSON
}

type specularGlossinessJSON struct {
	DiffuseFactor                             tuple[mgl32.Vec4]
	SpecularFactor                            tuple[mgl32.Vec3]
	GlossinessFactor                          *float32
	DiffuseTexture, SpecularGlossinessTexture *mapJSON
}

// mapJSON is glTF's textureInfo, with the additions of normal and occlusion maps.
type mapJSON struct {
	Index           ref
	TexCoord        integer
	Scale, Strength *float32
	Extensions      struct {
		Transform *transformJSON `json:"KHR_texture_transform"`
	}
}

type transformJSON struct {
	Offset, Scale tuple[mgl32.Vec2]
	Rotation      float32
	TexCoord      *integer
}

type textureJSON struct {
	Name            string
	Sampler, Source ref
	Extensions      struct {
		WebP struct{ Source ref } `json:"EXT_texture_webp"`
	}
}

type samplerJSON struct {
	MagFilter, MinFilter, WrapS, WrapT integer
}

type imageJSON struct {
	Name       string
	URI        string `json:"uri"`
	BufferView ref
	Extras     json.RawMessage
}

type accessorJSON struct {
	BufferView                       ref
	ByteOffset, ComponentType, Count integer
	Normalized                       bool
	Type                             string
	Sparse                           *sparseJSON
}

type sparseJSON struct {
	Count           integer
	Indices, Values struct {
		BufferView                ref
		ByteOffset, ComponentType integer
	}
}

type bufferViewJSON struct {
	Buffer                             ref
	ByteOffset, ByteLength, ByteStride integer
	Extensions                         meshoptExtensions
}

type bufferJSON struct {
	URI        string `json:"uri"`
	ByteLength integer
	Extensions meshoptExtensions
}
