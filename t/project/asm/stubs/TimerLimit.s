	.syntax unified
	.align 2
	.global TimerLimit
	.thumb_func
	.type TimerLimit, %function
TimerLimit:
	ldr r3, .Llimit
	ldr r0, [r3]
	bx lr
	.align 2
.Llimit: .word gLimit
	.size TimerLimit, .-TimerLimit
