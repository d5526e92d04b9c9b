	.include "asm/macros.inc"
	.syntax unified
	.text

	thumb_func_start Twice
Twice:
	lsls r0, r0, #1
	bx lr
	@ Data that no C for the function would bring along.
	.4byte 0x12345678

	thumb_func_start Halt
Halt:
	svc #4
	bx lr
