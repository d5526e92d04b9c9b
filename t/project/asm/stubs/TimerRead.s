	.syntax unified
	.align 2
	.global TimerRead
	.thumb_func
	.type TimerRead, %function
TimerRead:
	ldr r3, .Lticks
	ldr r0, [r3]
	bx lr
	.align 2
.Lticks: .word sTicks
	.size TimerRead, .-TimerRead
