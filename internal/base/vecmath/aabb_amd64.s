#include "textflag.h"

// A corner is moved in pieces that do not overlap the other's, so that a load need not wait for the last store.
#define LOAD3(offset, base, X, T) MOVSD offset(base), X; MOVSS (offset+8)(base), T; MOVLHPS T, X
#define STORE3(X, offset, base) MOVSD X, offset(base); MOVHLPS X, X; MOVSS X, (offset+8)(base)

// TERM adds a column's share to the centre in X8 and to the extent in X9.
#define TERM(lane, column) \
	PSHUFD $lane, X0, X3; MULPS column, X3; ADDPS X3, X8; \
	PSHUFD $lane, X1, X3; ANDPS X10, column; MULPS column, X3; ADDPS X3, X9

// func addTransformed(b, local *AABB, r *Rows)
// It needs only SSE2, which every amd64 has.
TEXT ·addTransformed(SB), NOSPLIT, $0-24
	MOVQ b+0(FP), AX
	MOVQ local+8(FP), BX
	MOVQ r+16(FP), CX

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

	// X4 to X7 get the columns, each with its z twice.
	MOVUPS   (CX), X4
	MOVUPS   16(CX), X3
	MOVUPS   32(CX), X2
	MOVAPS   X4, X6
	UNPCKLPS X3, X4
	UNPCKHPS X3, X6
	MOVAPS   X4, X5
	MOVAPS   X6, X7
	SHUFPS   $0x04, X2, X4
	SHUFPS   $0x5e, X2, X5
	SHUFPS   $0xa4, X2, X6
	SHUFPS   $0xfe, X2, X7

	PCMPEQL X10, X10
	PSRLL   $1, X10
	XORPS   X9, X9
	TERM(0x00, X4)
	TERM(0x55, X5)
	TERM(0xaa, X6)
	ADDPS   X7, X8

	// X8 gets the least corner, and X2 the greatest. One that is not finite is left out.
	MOVAPS   X8, X2
	ADDPS    X9, X2
	SUBPS    X9, X8
	MOVAPS   X2, X3
	SUBPS    X3, X3
	CMPPS    X3, X3, $3
	MOVMSKPS X3, DX
	TESTL    DX, DX
	JNZ      done

	LOAD3(0, AX, X0, X3)
	LOAD3(12, AX, X1, X3)
	MINPS X0, X8
	MAXPS X1, X2
	STORE3(X8, 0, AX)
	STORE3(X2, 12, AX)

done:
	RET
