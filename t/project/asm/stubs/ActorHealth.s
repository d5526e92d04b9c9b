	.syntax unified
	.align 2
	.global ActorHealth
	.thumb_func
	.type ActorHealth, %function
ActorHealth:
	ldr r0, [r0, #8]
	bx lr
	.size ActorHealth, .-ActorHealth
