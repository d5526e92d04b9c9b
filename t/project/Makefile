# A small decompilation project, which t/patch.t copies and works on.
CROSS = arm-linux-gnueabi-
GAME_FLAGS = -O2 -mthumb -mcpu=arm7tdmi -mfloat-abi=soft -ffreestanding -fno-pic -fno-pie \
	-fno-toplevel-reorder -fno-inline -fno-ipa-ra -Wall -Werror
OBJECTS = build/src/actor.o build/asm/middle.o build/src/world.o build/asm/last.o build/src/timer.o

build/game.bin: build/game.elf
	$(CROSS)objcopy -O binary $< $@

build/game.elf: $(OBJECTS) link.ld
	$(CROSS)ld -z noexecstack -T link.ld -o $@

build/src/timer.o: GAME_FLAGS += -O1

build/src/%.o: src/%.c $(wildcard include/*.h)
	@mkdir -p $(@D)
	$(CROSS)gcc $(GAME_FLAGS) -Iinclude -DMAX_ACTORS=8 $(DEFINES) -c $< -o $@

build/asm/%.o: asm/%.s
	@mkdir -p $(@D)
	$(CROSS)as -mcpu=arm7tdmi $< -o $@
