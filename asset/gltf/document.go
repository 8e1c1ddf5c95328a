package gltf

import (
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"
)

// document is the JSON of a model, as far as Keel reads it. A pointer marks a default that is not zero.
type document struct {
	header
	ExtensionsUsed []string `json:"extensionsUsed"`

	Scene  ref `json:"scene"`
	Scenes []struct {
		Name  string `json:"name"`
		Nodes []ref  `json:"nodes"`
	} `json:"scenes"`
	Nodes       []nodeJSON       `json:"nodes"`
	Meshes      []meshJSON       `json:"meshes"`
	Skins       []skinJSON       `json:"skins"`
	Animations  []animationJSON  `json:"animations"`
	Cameras     []cameraJSON     `json:"cameras"`
	Materials   []materialJSON   `json:"materials"`
	Textures    []textureJSON    `json:"textures"`
	Samplers    []samplerJSON    `json:"samplers"`
	Images      []imageJSON      `json:"images"`
	Accessors   []accessorJSON   `json:"accessors"`
	BufferViews []bufferViewJSON `json:"bufferViews"`
	Buffers     []bufferJSON     `json:"buffers"`
	Extensions  struct {
		Punctual struct {
			Lights []lightJSON `json:"lights"`
		} `json:"KHR_lights_punctual"`
		Variants variantsJSON `json:"KHR_materials_variants"`
	} `json:"extensions"`
}

type nodeJSON struct {
	Name        string                          `json:"name"`
	Children    []ref                           `json:"children"`
	Mesh        ref                             `json:"mesh"`
	Skin        ref                             `json:"skin"`
	Camera      ref                             `json:"camera"`
	Matrix      *preciseTranslation[mgl32.Mat4] `json:"matrix"` // Few nodes have one.
	Translation preciseTranslation[mgl32.Vec3]  `json:"translation"`
	Scale       tuple[mgl32.Vec3]               `json:"scale"`
	Rotation    tuple[mgl32.Vec4]               `json:"rotation"`
	Weights     numbers                         `json:"weights"`
	Extensions  struct {
		Punctual struct {
			Light ref `json:"light"`
		} `json:"KHR_lights_punctual"`
		Instancing struct {
			Attributes map[string]ref `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing"`
		Visibility struct {
			Visible *bool `json:"visible"`
		} `json:"KHR_node_visibility"`
		Levels struct {
			IDs []ref `json:"ids"`
		} `json:"MSFT_lod"`
	} `json:"extensions"`
	Extras json.RawMessage `json:"extras"`
}

type meshJSON struct {
	Name       string          `json:"name"`
	Primitives []primitiveJSON `json:"primitives"`
	Weights    numbers         `json:"weights"`
}

type primitiveJSON struct {
	Attributes map[string]ref   `json:"attributes"`
	Indices    ref              `json:"indices"`
	Material   ref              `json:"material"`
	Mode       *integer         `json:"mode"`
	Targets    []map[string]ref `json:"targets"`
	Extensions struct {
		Draco    *dracoJSON   `json:"KHR_draco_mesh_compression"`
		Variants mappingsJSON `json:"KHR_materials_variants"`
	} `json:"extensions"`
}

type skinJSON struct {
	Name                string `json:"name"`
	Joints              []ref  `json:"joints"`
	InverseBindMatrices ref    `json:"inverseBindMatrices"`
}

type animationJSON struct {
	Name     string        `json:"name"`
	Channels []channelJSON `json:"channels"`
	Samplers []curveJSON   `json:"samplers"`
}

type channelJSON struct {
	Sampler ref `json:"sampler"`
	Target  struct {
		Node       ref    `json:"node"`
		Path       string `json:"path"`
		Extensions struct {
			Pointer struct {
				Pointer string `json:"pointer"`
			} `json:"KHR_animation_pointer"`
		} `json:"extensions"`
	} `json:"target"`
}

type curveJSON struct {
	Input         ref    `json:"input"`
	Output        ref    `json:"output"`
	Interpolation string `json:"interpolation"`
}

type cameraJSON struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Perspective struct {
		Yfov  float32 `json:"yfov"`
		Znear float32 `json:"znear"`
	} `json:"perspective"`
	Orthographic struct {
		Ymag  float32 `json:"ymag"`
		Znear float32 `json:"znear"`
		Zfar  float32 `json:"zfar"`
	} `json:"orthographic"`
	Extras json.RawMessage `json:"extras"`
}

type lightJSON struct {
	Name      string            `json:"name"`
	Type      string            `json:"type"`
	Color     tuple[mgl32.Vec3] `json:"color"`
	Intensity *float64          `json:"intensity"` // Its last digits tell Blender's modes apart.
	Range     float32           `json:"range"`
	Spot      struct {
		InnerConeAngle float32  `json:"innerConeAngle"`
		OuterConeAngle *float32 `json:"outerConeAngle"`
	} `json:"spot"`
	Extras json.RawMessage `json:"extras"`
}

type materialJSON struct {
	Name                 string `json:"name"`
	PbrMetallicRoughness struct {
		BaseColorFactor          tuple[mgl32.Vec4] `json:"baseColorFactor"`
		MetallicFactor           *float32          `json:"metallicFactor"`
		RoughnessFactor          *float32          `json:"roughnessFactor"`
		BaseColorTexture         *mapJSON          `json:"baseColorTexture"`
		MetallicRoughnessTexture *mapJSON          `json:"metallicRoughnessTexture"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *mapJSON `json:"normalTexture"`
	OcclusionTexture *mapJSON `json:"occlusionTexture"`
	EmissiveTexture  *mapJSON `json:"emissiveTexture"`

	EmissiveFactor tuple[mgl32.Vec3] `json:"emissiveFactor"`
	AlphaMode      string            `json:"alphaMode"`
	AlphaCutoff    *float32          `json:"alphaCutoff"`
	DoubleSided    bool              `json:"doubleSided"`
	Extras         json.RawMessage   `json:"extras"` // Any JSON at all.
	Extensions     struct {
		Unlit    *struct{} `json:"KHR_materials_unlit"`
		Emissive struct {
			EmissiveStrength *float32 `json:"emissiveStrength"`
		} `json:"KHR_materials_emissive_strength"`
		Refraction struct {
			Ior *float32 `json:"ior"`
		} `json:"KHR_materials_ior"`
		Specular           specularJSON            `json:"KHR_materials_specular"`
		SpecularGlossiness *specularGlossinessJSON `json:"KHR_materials_pbrSpecularGlossiness"`
		ClearCoat          clearCoatJSON           `json:"KHR_materials_clearcoat"`
		Transmission       transmissionJSON        `json:"KHR_materials_transmission"`
		Volume             *volumeJSON             `json:"KHR_materials_volume"`

		Sheen               sheenJSON               `json:"KHR_materials_sheen"`
		Anisotropy          anisotropyJSON          `json:"KHR_materials_anisotropy"`
		Iridescence         iridescenceJSON         `json:"KHR_materials_iridescence"`
		DiffuseTransmission diffuseTransmissionJSON `json:"KHR_materials_diffuse_transmission"`
		Dispersion          dispersionJSON          `json:"KHR_materials_dispersion"`
	} `json:"extensions"`
}

type specularJSON struct {
	SpecularFactor       *float32          `json:"specularFactor"`
	SpecularColorFactor  tuple[mgl32.Vec3] `json:"specularColorFactor"`
	SpecularTexture      *mapJSON          `json:"specularTexture"`
	SpecularColorTexture *mapJSON          `json:"specularColorTexture"`
}

type specularGlossinessJSON struct {
	DiffuseFactor             tuple[mgl32.Vec4] `json:"diffuseFactor"`
	SpecularFactor            tuple[mgl32.Vec3] `json:"specularFactor"`
	GlossinessFactor          *float32          `json:"glossinessFactor"`
	DiffuseTexture            *mapJSON          `json:"diffuseTexture"`
	SpecularGlossinessTexture *mapJSON          `json:"specularGlossinessTexture"`
}

// mapJSON is glTF's textureInfo, with the additions of normal and occlusion maps.
type mapJSON struct {
	Index      ref      `json:"index"`
	TexCoord   integer  `json:"texCoord"`
	Scale      *float32 `json:"scale"`
	Strength   *float32 `json:"strength"`
	Extensions struct {
		Transform *transformJSON `json:"KHR_texture_transform"`
	} `json:"extensions"`
}

type transformJSON struct {
	Offset   tuple[mgl32.Vec2] `json:"offset"`
	Scale    tuple[mgl32.Vec2] `json:"scale"`
	Rotation float32           `json:"rotation"`
	TexCoord *integer          `json:"texCoord"`
}

type textureJSON struct {
	Name       string `json:"name"`
	Sampler    ref    `json:"sampler"`
	Source     ref    `json:"source"`
	Extensions struct {
		WebP struct {
			Source ref `json:"source"`
		} `json:"EXT_texture_webp"`
		Basis struct {
			Source ref `json:"source"`
		} `json:"KHR_texture_basisu"`
	} `json:"extensions"`
}

type samplerJSON struct {
	MagFilter integer `json:"magFilter"`
	MinFilter integer `json:"minFilter"`
	WrapS     integer `json:"wrapS"`
	WrapT     integer `json:"wrapT"`
}

type imageJSON struct {
	Name       string          `json:"name"`
	URI        string          `json:"uri"`
	BufferView ref             `json:"bufferView"`
	Extras     json.RawMessage `json:"extras"`
}

type accessorJSON struct {
	BufferView    ref         `json:"bufferView"`
	ByteOffset    integer     `json:"byteOffset"`
	ComponentType integer     `json:"componentType"`
	Count         integer     `json:"count"`
	Normalized    bool        `json:"normalized"`
	Type          string      `json:"type"`
	Sparse        *sparseJSON `json:"sparse"`
}

type sparseJSON struct {
	Count   integer        `json:"count"`
	Indices sparsePartJSON `json:"indices"`
	Values  sparsePartJSON `json:"values"`
}

type sparsePartJSON struct {
	BufferView    ref     `json:"bufferView"`
	ByteOffset    integer `json:"byteOffset"`
	ComponentType integer `json:"componentType"`
}

type bufferViewJSON struct {
	Buffer     ref               `json:"buffer"`
	ByteOffset integer           `json:"byteOffset"`
	ByteLength integer           `json:"byteLength"`
	ByteStride integer           `json:"byteStride"`
	Extensions meshoptExtensions `json:"extensions"`
}

type bufferJSON struct {
	URI        string            `json:"uri"`
	ByteLength integer           `json:"byteLength"`
	Extensions meshoptExtensions `json:"extensions"`
}
