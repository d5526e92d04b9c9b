#ifndef TYPES_H
#define TYPES_H

typedef unsigned char uint8_t;
typedef signed char int8_t;
typedef unsigned short uint16_t;
typedef short int16_t;
typedef unsigned long uint32_t;
typedef long int32_t;
typedef uint8_t bool8;

#define NULL ((void *)0)
#define TRUE 1
#define FALSE 0

#define REG_BASE 0x4000000
#define REG_FADE (*(volatile uint16_t *)(REG_BASE + 0x54))
#define REG_SERIAL_DATA (*(volatile uint16_t *)(REG_BASE + 0x120))
#define REG_SERIAL_PLAYER0 (*(volatile uint16_t *)(REG_BASE + 0x120))
#define IO_PAGE (void *)0x4000200
#define REG_WAIT (IO_PAGE + 4)
#define REG_COPY_FROM (*(volatile uint32_t *)(REG_BASE + 0xD4))
#define WORK_RAM 0x3000000
#define IN_WORK_RAM(offset) (WORK_RAM + (offset))
#define JOB_STATE(job) (void *)IN_WORK_RAM((job)->state)
#define JOB_NEXT(job) ((struct Job *)IN_WORK_RAM((job)->next))
#define MAX_HEALTH 99

#endif
