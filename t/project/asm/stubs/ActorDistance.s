	.syntax unified
	.align 2
	.global ActorDistance
	.thumb_func
	.type ActorDistance, %function
ActorDistance:
	ldr r0, [r0]
	subs r0, r0, r1
	bx lr
	.size ActorDistance, .-ActorDistance
