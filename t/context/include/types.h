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
#define MAX_HEALTH 99

#endif
