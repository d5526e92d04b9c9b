	.syntax unified
	strb r1, [r0, #12]
	bx lr
