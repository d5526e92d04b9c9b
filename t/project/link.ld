SECTIONS {
    .text 0x08000000 : {
        build/src/actor.o(.text);
        build/asm/middle.o(.text);
        build/src/world.o(.text);
        build/asm/last.o(.text);
        build/src/timer.o(.text);
    }
    gLimit = 0x03000000;
    .rodata : { *(.rodata*) }
    .data 0x02000000 (NOLOAD) : { *(.data .bss) }
    /DISCARD/ : { *(*) }
}
