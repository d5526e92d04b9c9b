	.include "asm/macros.inc"
	.syntax unified
	.text

	thumb_func_start WorldWidth
WorldWidth: @ 0x08000030
	ldr r3, _08000038
	ldr r0, [r3]
	bx lr
	.align 2
_08000038: .4byte gWorld

	thumb_func_start Sleep
Sleep: @ 0x0800003C
	svc #2
	bx lr

	thumb_func_start Negate
Negate: @ 0x08000040
	negs r0, r0
	bx lr

	thumb_func_start Wake
Wake: @ 0x08000044
	svc #3
	bx lr

	thumb_func_start Sum
Sum: @ 0x08000048
	adds r0, r0, r1
	bx lr

	thumb_func_start Double
Double: @ 0x0800004C
	push {r4, lr}
	movs r1, r0
	bl Sum
	pop {r4}
	pop {r1}
	bx r1

	thumb_func_start WorldFrame
WorldFrame: @ 0x0800005C
	ldr r3, _08000064
	ldr r0, [r3, #8]
	bx lr
	.align 2
_08000064: .4byte gWorld
