	.syntax unified
	ldr r3, [r0, #8]
	adds r3, r3, r1
	str r3, [r0, #8]
	bx lr
