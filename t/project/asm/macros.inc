	.macro thumb_func_start name
	.align 2
	.global \name
	.thumb
	.thumb_func
	.type \name, %function
	.endm
