	.set noat
	.set noreorder
	.set mips3
	.text
	.globl Grade
	.type Grade, %function
Grade:
	addiu $sp, $sp, -0x28
	sw $ra, 0x14($sp)
	sw $a0, 0x28($sp)
	sw $a1, 0x2c($sp)
	lbu $t6, 0x2f($sp)
	lw $t7, 0x28($sp)
	addu $t8, $t6, $t7
	sw $t8, 0x24($sp)
	lw $t9, 0x24($sp)
	sra $t0, $t9, 3
	sh $t0, 0x1e($sp)
	jal Walk
	lh $a0, 0x1e($sp)
	lw $t1, 0x24($sp)
	slti $at, $t1, 0x5b
	bnez $at, .LGrade_54
	nop
	b .LGrade_6c
	addiu $v0, $zero, 2
	b .LGrade_5c
	nop
.LGrade_54:
	jal Idle
	nop
.LGrade_5c:
	b .LGrade_6c
	lh $v0, 0x1e($sp)
	b .LGrade_6c
	nop
.LGrade_6c:
	lw $ra, 0x14($sp)
	addiu $sp, $sp, 0x28
	jr $ra
	nop
	.size Grade, .-Grade
	.globl Tick
	.type Tick, %function
Tick:
	addiu $sp, $sp, -0x18
	sw $ra, 0x14($sp)
	sw $a0, 0x18($sp)
	lw $t6, 0x18($sp)
	lhu $t7, 4($t6)
	addiu $t8, $t7, 1
	sh $t8, 4($t6)
	lw $t9, 0x18($sp)
	lw $t0, 0xc($t9)
	addiu $t1, $t0, 1
	sw $t1, 0xc($t9)
	lw $t2, 0x18($sp)
	sb $zero, 8($t2)
	lw $t3, 0x18($sp)
	lhu $t4, 4($t3)
	slti $at, $t4, 0xb
	bnez $at, .LTick_58
	nop
	lui $t5, %hi(gFrame)
	lw $t5, %lo(gFrame)($t5)
	bnez $t5, .LTick_68
	nop
.LTick_58:
	lw $t7, 0x18($sp)
	lh $t8, 6($t7)
	bgez $t8, .LTick_70
	nop
.LTick_68:
	jal Idle
	nop
.LTick_70:
	b .LTick_78
	nop
.LTick_78:
	lw $ra, 0x14($sp)
	addiu $sp, $sp, 0x18
	jr $ra
	nop
	.size Tick, .-Tick
	.globl Count
	.type Count, %function
Count:
	addiu $sp, $sp, -0x20
	sw $ra, 0x14($sp)
	sw $a0, 0x20($sp)
	sw $zero, 0x18($sp)
	lw $t6, 0x20($sp)
	sw $zero, 0x1c($sp)
	blez $t6, .LCount_a8
	nop
.LCount_20:
	lw $t7, 0x1c($sp)
	lui $t9, %hi(gTable)
	sll $t8, $t7, 2
	addu $t9, $t9, $t8
	lw $t9, %lo(gTable)($t9)
	bnez $t9, .LCount_44
	nop
	b .LCount_90
	nop
.LCount_44:
	lw $t0, 0x1c($sp)
	lui $t2, %hi(gTable)
	sll $t1, $t0, 2
	addu $t2, $t2, $t1
	lw $t2, %lo(gTable)($t2)
	bgez $t2, .LCount_68
	nop
	b .LCount_a8
	nop
.LCount_68:
	jal Walk
	lw $a0, 0x1c($sp)
	lw $t4, 0x1c($sp)
	lui $t6, %hi(gTable)
	lw $t3, 0x18($sp)
	sll $t5, $t4, 2
	addu $t6, $t6, $t5
	lw $t6, %lo(gTable)($t6)
	addu $t7, $t3, $t6
	sw $t7, 0x18($sp)
.LCount_90:
	lw $t8, 0x1c($sp)
	lw $t0, 0x20($sp)
	addiu $t9, $t8, 1
	slt $at, $t9, $t0
	bnez $at, .LCount_20
	sw $t9, 0x1c($sp)
.LCount_a8:
	b .LCount_b8
	lw $v0, 0x18($sp)
	b .LCount_b8
	nop
.LCount_b8:
	lw $ra, 0x14($sp)
	addiu $sp, $sp, 0x20
	jr $ra
	nop
	.size Count, .-Count
	.globl Dispatch
	.type Dispatch, %function
Dispatch:
	addiu $sp, $sp, -0x28
	sw $ra, 0x1c($sp)
	sw $a0, 0x28($sp)
	sw $s0, 0x18($sp)
	lw $s0, 0x28($sp)
	addiu $at, $zero, 1
	beq $s0, $at, .LDispatch_40
	nop
	addiu $at, $zero, 2
	beq $s0, $at, .LDispatch_50
	nop
	addiu $at, $zero, 5
	beq $s0, $at, .LDispatch_60
	nop
	b .LDispatch_68
	nop
.LDispatch_40:
	jal Idle
	nop
	b .LDispatch_78
	nop
.LDispatch_50:
	jal Walk
	addiu $a0, $zero, 2
	b .LDispatch_88
	nop
.LDispatch_60:
	b .LDispatch_78
	nop
.LDispatch_68:
	lui $at, %hi(gFrame)
	sw $zero, %lo(gFrame)($at)
	b .LDispatch_78
	nop
.LDispatch_78:
	jal Idle
	nop
	b .LDispatch_88
	nop
.LDispatch_88:
	lw $ra, 0x1c($sp)
	lw $s0, 0x18($sp)
	addiu $sp, $sp, 0x28
	jr $ra
	nop
	.size Dispatch, .-Dispatch
	.globl Clear
	.type Clear, %function
Clear:
	beqz $a1, .LClear_1c
	nop
.LClear_8:
	sb $zero, ($a0)
	addiu $a0, $a0, 1
	addiu $a1, $a1, -1
	bnez $a1, .LClear_8
	nop
.LClear_1c:
	jr $ra
	nop
	jr $ra
	nop
	.size Clear, .-Clear
	.globl Choose
	.type Choose, %function
Choose:
	addiu $sp, $sp, -0x28
	sw $ra, 0x1c($sp)
	sw $a0, 0x28($sp)
	sw $s0, 0x18($sp)
	lw $t6, 0x28($sp)
	beqz $t6, .LChoose_24
	nop
	b .LChoose_2c
	addiu $s0, $zero, 8
.LChoose_24:
	lui $s0, %hi(gFrame)
	lw $s0, %lo(gFrame)($s0)
.LChoose_2c:
	jal Walk
	or $a0, $s0, $zero
	b .LChoose_3c
	nop
.LChoose_3c:
	lw $ra, 0x1c($sp)
	lw $s0, 0x18($sp)
	addiu $sp, $sp, 0x28
	jr $ra
	nop
	.size Choose, .-Choose
	.globl Gather
	.type Gather, %function
Gather:
	addiu $sp, $sp, -0x30
	sw $ra, 0x14($sp)
	lui $t6, %hi(gFrame)
	lw $t6, %lo(gFrame)($t6)
	sw $t6, 0x1c($sp)
	jal Fill
	addiu $a0, $sp, 0x20
	addiu $t7, $sp, 0x20
	lw $t8, 8($t7)
	lw $t9, 0x1c($sp)
	b .LGather_38
	addu $v0, $t8, $t9
	b .LGather_38
	nop
.LGather_38:
	lw $ra, 0x14($sp)
	addiu $sp, $sp, 0x30
	jr $ra
	nop
	.size Gather, .-Gather
	.globl Reward
	.type Reward, %function
Reward:
	addiu $sp, $sp, -0x18
	sw $ra, 0x14($sp)
	jal Roll
	nop
	lui $t6, %hi(gPlayer)
	lw $t6, %lo(gPlayer)($t6)
	sw $v0, 0xc($t6)
	b .LReward_24
	nop
.LReward_24:
	lw $ra, 0x14($sp)
	addiu $sp, $sp, 0x18
	jr $ra
	nop
	.size Reward, .-Reward
