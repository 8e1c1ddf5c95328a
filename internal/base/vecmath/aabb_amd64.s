#include "textflag.h"

// A corner is moved in pieces that do not overlap the other's, so that a load need not wait for the last store.
#define LOAD3(offset, base, X, T) MOVSD offset(base), X; MOVSS (offset+8)(base), T; MOVLHPS T, X
#define STORE3(X, offset, base) MOVSD X, offset(base); MOVHLPS X, X; MOVSS X, (offset+8)(base)

// TERM adds a column's share to the centre in X2 and to the extent in X4.
#define TERM(column, centre, extent) \
	MOVAPS column, X3; MULPS centre, X3; ADDPS X3, X2; \
	ANDPS X14, column; MULPS extent, column; ADDPS column, X4

// func addEach(b, local *AABB, first *Rows, mask uint64)
// It needs only SSE2, which every amd64 has.
TEXT ·addEach(SB), NOSPLIT, $0-32
	MOVQ b+0(FP), AX
	MOVQ local+8(FP), BX
	MOVQ first+16(FP), SI
	MOVQ mask+24(FP), DI

	// A zero box is left out.
	LOAD3(0, BX, X0, X3)
	LOAD3(12, BX, X1, X3)
	MOVAPS   X0, X2
	ORPS     X1, X2
	XORPS    X8, X8
	CMPPS    X8, X2, $4
	MOVMSKPS X2, DX
	TESTL    DX, DX
	JZ       done

	// X0 gets its centre, and X1 its extent.
	MOVSS  $0.5, X2
	SHUFPS $0, X2, X2
	ADDPS  X1, X0
	MULPS  X2, X0
	SUBPS  X0, X1

	// Each of their coordinates fills a register: X8 to X10, and X11 to X13. X0 and X1 then gather the corners.
	PSHUFD  $0x00, X0, X8
	PSHUFD  $0x55, X0, X9
	PSHUFD  $0xaa, X0, X10
	PSHUFD  $0x00, X1, X11
	PSHUFD  $0x55, X1, X12
	PSHUFD  $0xaa, X1, X13
	PCMPEQL X14, X14
	PSRLL   $1, X14
	LOAD3(0, AX, X0, X3)
	LOAD3(12, AX, X1, X3)

next:
	BSFQ DI, CX
	SHLQ $6, CX

	// X4 to X7 get the columns, each with its z twice.
	MOVUPS   (SI)(CX*1), X4
	MOVUPS   16(SI)(CX*1), X3
	MOVUPS   32(SI)(CX*1), X2
	MOVAPS   X4, X6
	UNPCKLPS X3, X4
	UNPCKHPS X3, X6
	MOVAPS   X4, X5
	MOVAPS   X6, X7
	SHUFPS   $0x04, X2, X4
	SHUFPS   $0x5e, X2, X5
	SHUFPS   $0xa4, X2, X6
	SHUFPS   $0xfe, X2, X7

	// X2 gets the centre, and X4 the extent.
	MOVAPS X4, X2
	MULPS  X8, X2
	ANDPS  X14, X4
	MULPS  X11, X4
	TERM(X5, X9, X12)
	TERM(X6, X10, X13)
	ADDPS  X7, X2

	// X2 gets the least corner, and X5 the greatest. One that is not finite is left out.
	MOVAPS   X2, X5
	ADDPS    X4, X5
	SUBPS    X4, X2
	MOVAPS   X5, X3
	SUBPS    X3, X3
	CMPPS    X3, X3, $3
	MOVMSKPS X3, DX
	TESTL    DX, DX
	JNZ      skip
	MINPS    X0, X2
	MAXPS    X1, X5
	MOVAPS   X2, X0
	MOVAPS   X5, X1

skip:
	LEAQ -1(DI), CX
	ANDQ CX, DI
	JNZ  next
	STORE3(X0, 0, AX)
	STORE3(X1, 12, AX)

done:
	RET
