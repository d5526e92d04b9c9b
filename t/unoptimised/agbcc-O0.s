.text
	.align	2, 0
	.globl	Grade
	.type	 Grade,function
	.thumb_func
Grade:
	push	{r7, lr}
	add	sp, sp, #-0x14
	mov	r7, sp
	str	r0, [r7]
	add	r0, r1, #0
	add	r1, r7, #0x4
	strb	r0, [r1]
	add	r0, r7, #0x4
	ldrb	r1, [r0]
	ldr	r0, [r7]
	add	r1, r0, r1
	str	r1, [r7, #0x8]
	add	r0, r7, #0
	add	r0, r0, #0x10
	ldr	r2, [r7, #0x8]
	asr	r1, r2, #0x3
	add	r2, r1, #0
	strh	r2, [r0]
	add	r0, r7, #0
	add	r0, r0, #0x10
	mov	r2, #0x0
	ldrsh	r1, [r0, r2]
	add	r0, r1, #0
	bl	Walk
	ldr	r0, [r7, #0x8]
	cmp	r0, #0x5a
	ble	.L3
	mov	r0, #0x2
	b	.L2
	b	.L4
.L3:
	bl	Idle
.L4:
	add	r0, r7, #0
	add	r0, r0, #0x10
	mov	r2, #0x0
	ldrsh	r1, [r0, r2]
	add	r0, r1, #0
	b	.L2
.L2:
	add	sp, sp, #0x14
	pop	{r7}
	pop	{r1}
	bx	r1
.Lfe1:
	.size	 Grade,.Lfe1-Grade
	.section .rodata
	.align	2, 0
.LC0:
	.word	gFrame
.text
	.align	2, 0
	.globl	Tick
	.type	 Tick,function
	.thumb_func
Tick:
	push	{r7, lr}
	add	sp, sp, #-0x4
	mov	r7, sp
	str	r0, [r7]
	ldr	r1, [r7]
	ldr	r0, [r7]
	ldr	r1, [r7]
	ldrh	r2, [r1, #0x4]
	add	r1, r2, #0x1
	ldrh	r2, [r0, #0x4]
	mov	r3, #0x0
	and	r2, r2, r3
	add	r3, r2, #0
	add	r2, r3, #0
	orr	r2, r2, r1
	add	r1, r2, #0
	strh	r1, [r0, #0x4]
	ldr	r0, [r7]
	ldr	r1, [r7]
	ldr	r2, [r1, #0xc]
	add	r1, r2, #0x1
	str	r1, [r0, #0xc]
	ldr	r0, [r7]
	ldrb	r1, [r0, #0x8]
	mov	r2, #0x0
	and	r1, r1, r2
	add	r2, r1, #0
	strb	r2, [r0, #0x8]
	ldr	r0, [r7]
	ldrh	r1, [r0, #0x4]
	cmp	r1, #0xa
	bls	.L8
	ldr	r0, .L9
	ldr	r1, [r0]
	cmp	r1, #0
	bne	.L7
	b	.L8
.L10:
	.align	2, 0
.L9:
	.word	gFrame
.L8:
	ldr	r0, [r7]
	mov	r2, #0x6
	ldrsh	r1, [r0, r2]
	cmp	r1, #0
	blt	.L7
	b	.L6
.L7:
	bl	Idle
.L6:
.L5:
	add	sp, sp, #0x4
	pop	{r7}
	pop	{r0}
	bx	r0
.Lfe2:
	.size	 Tick,.Lfe2-Tick
	.section .rodata
	.align	2, 0
.LC1:
	.word	gTable
.text
	.align	2, 0
	.globl	Count
	.type	 Count,function
	.thumb_func
Count:
	push	{r7, lr}
	add	sp, sp, #-0xc
	mov	r7, sp
	str	r0, [r7]
	mov	r0, #0x0
	str	r0, [r7, #0x8]
	mov	r0, #0x0
	str	r0, [r7, #0x4]
.L12:
	ldr	r0, [r7, #0x4]
	ldr	r1, [r7]
	cmp	r0, r1
	blt	.L15
	b	.L13
.L15:
	ldr	r0, .L18
	ldr	r1, [r7, #0x4]
	add	r2, r1, #0
	lsl	r1, r2, #0x2
	add	r0, r0, r1
	ldr	r1, [r0]
	cmp	r1, #0
	bne	.L16
	b	.L14
.L19:
	.align	2, 0
.L18:
	.word	gTable
.L16:
	ldr	r0, .L20
	ldr	r1, [r7, #0x4]
	add	r2, r1, #0
	lsl	r1, r2, #0x2
	add	r0, r0, r1
	ldr	r1, [r0]
	cmp	r1, #0
	bge	.L17
	b	.L13
.L21:
	.align	2, 0
.L20:
	.word	gTable
.L17:
	ldr	r1, [r7, #0x4]
	add	r0, r1, #0
	bl	Walk
	ldr	r0, .L22
	ldr	r1, [r7, #0x4]
	add	r2, r1, #0
	lsl	r1, r2, #0x2
	add	r0, r0, r1
	ldr	r1, [r7, #0x8]
	ldr	r0, [r0]
	add	r1, r1, r0
	str	r1, [r7, #0x8]
.L14:
	ldr	r0, [r7, #0x4]
	add	r1, r0, #0x1
	str	r1, [r7, #0x4]
	b	.L12
.L23:
	.align	2, 0
.L22:
	.word	gTable
.L13:
	ldr	r1, [r7, #0x8]
	add	r0, r1, #0
	b	.L11
.L11:
	add	sp, sp, #0xc
	pop	{r7}
	pop	{r1}
	bx	r1
.Lfe3:
	.size	 Count,.Lfe3-Count
	.section .rodata
	.align	2, 0
.LC2:
	.word	gFrame
.text
	.align	2, 0
	.globl	Dispatch
	.type	 Dispatch,function
	.thumb_func
Dispatch:
	push	{r7, lr}
	add	sp, sp, #-0x4
	mov	r7, sp
	str	r0, [r7]
	ldr	r0, [r7]
	cmp	r0, #0x2
	beq	.L27
	cmp	r0, #0x2
	bgt	.L31
	cmp	r0, #0x1
	beq	.L26
	b	.L29
.L31:
	cmp	r0, #0x5
	beq	.L28
	b	.L29
.L26:
	bl	Idle
	b	.L25
.L27:
	mov	r0, #0x2
	bl	Walk
	b	.L24
.L28:
	b	.L25
.L29:
	ldr	r0, .L32
	mov	r1, #0x0
	str	r1, [r0]
	b	.L25
.L33:
	.align	2, 0
.L32:
	.word	gFrame
.L25:
	bl	Idle
.L24:
	add	sp, sp, #0x4
	pop	{r7}
	pop	{r0}
	bx	r0
.Lfe4:
	.size	 Dispatch,.Lfe4-Dispatch
	.align	2, 0
	.globl	Clear
	.type	 Clear,function
	.thumb_func
Clear:
	push	{r7, lr}
	add	sp, sp, #-0x8
	mov	r7, sp
	str	r0, [r7]
	str	r1, [r7, #0x4]
.L35:
	ldr	r0, [r7, #0x4]
	cmp	r0, #0
	bne	.L37
	b	.L36
.L37:
	ldr	r0, [r7]
	mov	r1, #0x0
	strb	r1, [r0]
	add	r0, r0, #0x1
	str	r0, [r7]
	ldr	r0, [r7, #0x4]
	sub	r1, r0, #0x1
	str	r1, [r7, #0x4]
	b	.L35
.L36:
.L34:
	add	sp, sp, #0x8
	pop	{r7}
	pop	{r0}
	bx	r0
.Lfe5:
	.size	 Clear,.Lfe5-Clear
	.section .rodata
	.align	2, 0
.LC3:
	.word	gFrame
.text
	.align	2, 0
	.globl	Choose
	.type	 Choose,function
	.thumb_func
Choose:
	push	{r7, lr}
	add	sp, sp, #-0x4
	mov	r7, sp
	str	r0, [r7]
	ldr	r0, [r7]
	cmp	r0, #0
	bne	.L39
	ldr	r1, .L41
	ldr	r0, [r1]
	b	.L40
.L42:
	.align	2, 0
.L41:
	.word	gFrame
.L39:
	mov	r0, #0x8
.L40:
	bl	Walk
.L38:
	add	sp, sp, #0x4
	pop	{r7}
	pop	{r0}
	bx	r0
.Lfe6:
	.size	 Choose,.Lfe6-Choose
	.section .rodata
	.align	2, 0
.LC4:
	.word	gFrame
.text
	.align	2, 0
	.globl	Gather
	.type	 Gather,function
	.thumb_func
Gather:
	push	{r7, lr}
	add	sp, sp, #-0x14
	mov	r7, sp
	ldr	r0, .L44
	ldr	r1, [r0]
	str	r1, [r7, #0x10]
	add	r1, r7, #0
	add	r0, r1, #0
	bl	Fill
	add	r0, r7, #0
	ldr	r1, [r0, #0x8]
	ldr	r0, [r7, #0x10]
	add	r1, r1, r0
	add	r0, r1, #0
	b	.L43
.L45:
	.align	2, 0
.L44:
	.word	gFrame
.L43:
	add	sp, sp, #0x14
	pop	{r7}
	pop	{r1}
	bx	r1
.Lfe7:
	.size	 Gather,.Lfe7-Gather
	.section .rodata
	.align	2, 0
.LC5:
	.word	gPlayer
.text
	.align	2, 0
	.globl	Reward
	.type	 Reward,function
	.thumb_func
Reward:
	push	{r7, lr}
	mov	r7, sp
	bl	Roll
	ldr	r2, .L47
	ldr	r1, [r2]
	str	r0, [r1, #0xc]
.L46:
	pop	{r7}
	pop	{r0}
	bx	r0
.L48:
	.align	2, 0
.L47:
	.word	gPlayer
.Lfe8:
	.size	 Reward,.Lfe8-Reward
