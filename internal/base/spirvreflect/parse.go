package spirvreflect

import (
	"encoding/binary"
	"errors"
	"strings"
)

// The parts of SPIR-V that describe an interface.
const (
	spirvMagic       = 0x07230203
	spirvHeaderWords = 5

	opName                  = 5
	opMemberName            = 6
	opExtension             = 10
	opEntryPoint            = 15
	opExecutionMode         = 16
	opCapability            = 17
	opTypeBool              = 20
	opTypeInt               = 21
	opTypeFloat             = 22
	opTypeVector            = 23
	opTypeMatrix            = 24
	opTypeImage             = 25
	opTypeSampledImage      = 27
	opTypeArray             = 28
	opTypeRuntimeArray      = 29
	opTypeStruct            = 30
	opTypePointer           = 32
	opConstant              = 43
	opConstantComposite     = 44
	opSpecConstantTrue      = 48
	opSpecConstantFalse     = 49
	opSpecConstant          = 50
	opSpecConstantComposite = 51
	opFunction              = 54
	opFunctionEnd           = 56
	opFunctionCall          = 57
	opVariable              = 59
	opDecorate              = 71
	opMemberDecorate        = 72
	opExecutionModeID       = 331

	modelVertex          = 0
	modelFragment        = 4
	modelCompute         = 5
	modeLocalSize        = 17
	modeLocalSizeID      = 38
	builtInWorkgroupSize = 25

	decorationSpecID       = 1
	decorationBufferBlock  = 3
	decorationRowMajor     = 4
	decorationArrayStride  = 6
	decorationMatrixStride = 7
	decorationBuiltIn      = 11
	decorationNonWritable  = 24
	decorationNonReadable  = 25
	decorationLocation     = 30
	decorationBinding      = 33
	decorationSet          = 34
	decorationOffset       = 35

	classUniformConstant = 0
	classInput           = 1
	classUniform         = 2
	classOutput          = 3
	classWorkgroup       = 4
	classPushConstant    = 9
	classStorageBuffer   = 12
)

// operands are the words of an instruction after its first.
type operands []uint32

// at returns an operand, or 0 if the instruction is too short to have it.
func (o operands) at(i int) uint32 {
	if i < len(o) {
		return o[i]
	}
	return 0
}

func (o operands) from(i int) operands { return o[min(i, len(o)):] }

func (o operands) text() string {
	bytes, _ := binary.Append(nil, binary.LittleEndian, []uint32(o)) // Words always encode.
	text, _, _ := strings.Cut(string(bytes), "\x00")
	return text
}

type parser struct {
	Module
	main        uint32 // The function of the compute entry point of that name.
	names       map[decoration]string
	decorations map[decoration]uint32
	types       map[uint32]Type
	values      map[uint32]uint32 // Of scalar constants, and the defaults of specialised ones.
	variables   []variable
	functions   map[uint32]bool // For each that is named anywhere, whether the whole of it is there.
	groupIDs    operands        // The constants that give the group's size, if any do.
}

// decoration names one decoration of an ID, or of a member of a struct.
type decoration struct{ id, member, kind uint32 }

const whole = ^uint32(0) // The member of a decoration that is not a member's.

type variable struct {
	id, class uint32
	Type      // What it points to.
}

func (p *parser) decorated(id, member, kind uint32) bool {
	_, ok := p.decorations[decoration{id, member, kind}]
	return ok
}

// parse reads a module in one pass, since SPIR-V has decorations before types, and types before variables.
func parse(code string) (*parser, error) {
	words := make(operands, len(code)/4)
	if _, err := binary.Decode([]byte(code), binary.LittleEndian, []uint32(words)); err != nil || len(words) < spirvHeaderWords || words[0] != spirvMagic {
		return nil, errors.New("not SPIR-V")
	}
	p := &parser{
		Module: Module{Version: words[1]}, decorations: map[decoration]uint32{}, names: map[decoration]string{},
		types: map[uint32]Type{}, values: map[uint32]uint32{}, functions: map[uint32]bool{},
	}
	var function uint32
	for words = words[spirvHeaderWords:]; len(words) > 0; {
		op, length := words[0]&0xffff, int(words[0]>>16)
		if length == 0 || length > len(words) || len(code)%4 != 0 {
			return nil, ErrCutShort
		}
		switch o := words[1:length]; op {
		case opFunction:
			function = o.at(1)
		case opFunctionEnd:
			p.functions[function] = true
		case opFunctionCall:
			p.expect(o.at(2))
		default:
			p.declare(op, o)
		}
		words = words[length:]
	}
	for axis := range min(len(p.groupIDs), len(p.Group)) {
		p.Group[axis] = int(p.values[p.groupIDs[axis]])
	}
	return p, nil
}

// ErrCutShort is the error of a module whose end is missing.
var ErrCutShort = errors.New("the SPIR-V is cut short")

func (p *parser) expect(function uint32) {
	if _, known := p.functions[function]; !known {
		p.functions[function] = false
	}
}

func (p *parser) declare(op uint32, o operands) {
	switch op {
	case opName:
		p.names[decoration{o.at(0), whole, opName}] = o.from(1).text()
	case opMemberName:
		p.names[decoration{o.at(0), o.at(1), opName}] = o.from(2).text()
	case opCapability:
		p.Capabilities = append(p.Capabilities, o.at(0))
	case opExtension:
		p.Extensions = append(p.Extensions, o.text())
	case opEntryPoint:
		switch p.expect(o.at(1)); {
		case o.from(2).text() != "main":
		case o.at(0) == modelCompute:
			p.main, p.HasMain = o.at(1), true
		case o.at(0) == modelVertex:
			p.HasVertexMain = true
		case o.at(0) == modelFragment:
			p.HasFragmentMain = true
		}
	case opExecutionMode, opExecutionModeID:
		if o.at(0) == p.main && o.at(1) == modeLocalSize {
			p.Group = [3]int{int(o.at(2)), int(o.at(3)), int(o.at(4))}
		} else if o.at(0) == p.main && o.at(1) == modeLocalSizeID {
			p.groupIDs = o.from(2)
		}
	case opDecorate:
		p.decorations[decoration{o.at(0), whole, o.at(1)}] = o.at(2)
	case opMemberDecorate:
		p.decorations[decoration{o.at(0), o.at(1), o.at(2)}] = o.at(3)
	case opConstant, opSpecConstant, opSpecConstantTrue, opSpecConstantFalse:
		value := o.at(2)
		if op == opSpecConstantTrue {
			value = 1
		}
		p.values[o.at(1)] = value
		if id, ok := p.decorations[decoration{o.at(1), whole, decorationSpecID}]; ok {
			p.Constants = append(p.Constants, Constant{p.names[decoration{o.at(1), whole, opName}], id, value, op != opSpecConstant})
		}
	case opConstantComposite, opSpecConstantComposite:
		if p.decorations[decoration{o.at(1), whole, decorationBuiltIn}] == builtInWorkgroupSize {
			p.groupIDs = o.from(2)
		}
	case opVariable:
		p.variables = append(p.variables, variable{o.at(1), o.at(2), p.types[o.at(0)]})
	default:
		if op >= opTypeBool && op <= opTypePointer {
			p.types[o.at(0)] = p.dataType(op, o)
		}
	}
}
