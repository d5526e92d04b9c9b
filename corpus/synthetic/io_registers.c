typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { VIDEO_BASE = 0x04000000, DMA_BASE = 0x040000B0, TIMER_BASE = 0x04000100, PALETTE_BASE = 0x05000000, VRAM_BASE = 0x06000000 };
enum { SERIAL_CONTROL = 0x04000128, SERIAL_SEND = 0x0400012A, KEY_PORT = 0x04000130 };
enum { IRQ_ENABLE = 0x04000200, IRQ_PENDING = 0x04000202, IRQ_MASTER = 0x04000208 };

struct VideoPorts {
    u16 control;
    u16 swap;
    u16 status;
    u16 line;
    u16 layerControl[4];
    u16 scroll[4][2];
};

struct DmaChannel {
    const void *source;
    void *destination;
    u32 control;
};

struct CartridgeBus {
    u32 ramAddress;
    u32 romAddress;
    u32 readLength;
    u32 writeLength;
    u32 status;
};

struct PendingUpload {
    const void *source;
    u16 offset;
    u16 size;
};

extern struct PendingUpload gUploads[16];
extern u8 gUploadCount;
extern volatile u32 gFrameCounter;
extern volatile u16 gIrqSeen;
extern s16 gScrollShadow[4][2];
extern void (*gIrqHandlers[14])(void);

extern void InvalidateDataCache(void *address, u32 size);

void BlankScreen(void)
{
    *(volatile u16 *)VIDEO_BASE |= 0x80;
}

u8 GetScanline(void)
{
    return ((volatile struct VideoPorts *)VIDEO_BASE)->line;
}

u16 ReadKeyPort(void)
{
    return ~*(volatile u16 *)KEY_PORT & 0x3FF;
}

void SetVideoMode(u8 mode)
{
    volatile u16 *control = (volatile u16 *)VIDEO_BASE;

    *control = (*control & ~7) | mode;
}

void ConfigureLayer(u8 layer, u8 priority, u8 tileBlock, u8 mapBlock, u8 size, u8 fullColor)
{
    volatile struct VideoPorts *video = (volatile struct VideoPorts *)VIDEO_BASE;
    u16 value = priority | tileBlock << 2 | mapBlock << 8 | size << 14;

    if (fullColor)
        value |= 0x80;
    video->layerControl[layer] = value;
    video->control |= 0x100 << layer;
}

void SetBlendWeights(u16 top, u16 bottom)
{
    *(volatile u16 *)0x04000050 = 0x3F42;
    *(volatile u16 *)0x04000052 = top | bottom << 8;
}

void SetWindowBounds(s16 x, s16 y, s16 width, s16 height)
{
    s16 right = x + width;
    s16 bottom = y + height;

    if (x < 0)
        x = 0;
    if (y < 0)
        y = 0;
    *(volatile u16 *)0x04000040 = x << 8 | (right > 240 ? 240 : right);
    *(volatile u16 *)0x04000044 = y << 8 | (bottom > 160 ? 160 : bottom);
}

void WaitForBlankLine(void)
{
    volatile struct VideoPorts *video = (volatile struct VideoPorts *)VIDEO_BASE;

    while (video->line >= 160)
        ;
    while (video->line < 160)
        ;
}

void WaitFrames(u32 frames)
{
    u32 start = gFrameCounter;

    while (gFrameCounter - start < frames)
        ;
}

void CommitScroll(void)
{
    s32 layer;

    for (layer = 0; layer < 4; layer++) {
        ((volatile struct VideoPorts *)VIDEO_BASE)->scroll[layer][0] = gScrollShadow[layer][0] & 0x1FF;
        ((volatile struct VideoPorts *)VIDEO_BASE)->scroll[layer][1] = gScrollShadow[layer][1] & 0x1FF;
    }
}

void DmaCopyWords(const void *source, void *destination, u32 size)
{
    volatile struct DmaChannel *dma = (volatile struct DmaChannel *)DMA_BASE + 3;

    dma->source = source;
    dma->destination = destination;
    dma->control = 0x84000000 | size / 4;
}

void DmaFillHalfwords(u16 value, void *destination, s32 size)
{
    volatile struct DmaChannel *dma = (volatile struct DmaChannel *)DMA_BASE + 3;
    volatile u16 pattern = value;

    dma->source = (const void *)&pattern;
    dma->destination = destination;
    dma->control = 0x81000000 | size / 2;
    while (dma->control & 0x80000000)
        ;
    dma->source = 0;
}

void HaltDmaChannel(s32 channel)
{
    ((volatile struct DmaChannel *)DMA_BASE)[channel].control &= 0x7FFFFFFF;
}

void FlushUploads(void)
{
    u32 budget = 0x2800;
    u8 done;
    u8 i;

    for (done = 0; done < gUploadCount; done++) {
        if (gUploads[done].size > budget || GetScanline() > 224)
            break;
        DmaCopyWords(gUploads[done].source, (u8 *)VRAM_BASE + gUploads[done].offset * 32, gUploads[done].size);
        budget -= gUploads[done].size;
    }
    for (i = done; i < gUploadCount; i++)
        gUploads[i - done] = gUploads[i];
    gUploadCount -= done;
}

void InstallIrqHandler(s32 irq, void (*handler)(void))
{
    u16 master = *(volatile u16 *)IRQ_MASTER;

    *(volatile u16 *)IRQ_MASTER = 0;
    gIrqHandlers[irq] = handler;
    if (handler != 0) {
        *(volatile u16 *)IRQ_ENABLE |= 1 << irq;
        if (irq < 3)
            ((volatile struct VideoPorts *)VIDEO_BASE)->status |= 8 << irq;
    } else {
        *(volatile u16 *)IRQ_ENABLE &= ~(1 << irq);
    }
    *(volatile u16 *)IRQ_MASTER = master;
}

void DispatchIrqs(void)
{
    u16 pending = *(volatile u16 *)IRQ_ENABLE & *(volatile u16 *)IRQ_PENDING;
    s32 irq;

    *(volatile u16 *)IRQ_PENDING = pending;
    gIrqSeen |= pending;
    for (irq = 0; pending != 0 && irq < 14; irq++, pending >>= 1) {
        if ((pending & 1) && gIrqHandlers[irq] != 0)
            gIrqHandlers[irq]();
    }
}

void StartStopwatch(void)
{
    volatile u16 *timer = (volatile u16 *)TIMER_BASE;

    timer[5] = 0;
    timer[7] = 0;
    timer[4] = 0;
    timer[6] = 0;
    timer[7] = 0x84;
    timer[5] = 0x80;
}

u32 ReadStopwatch(void)
{
    volatile u16 *timer = (volatile u16 *)TIMER_BASE;
    u16 high, low;

    do {
        high = timer[6];
        low = timer[4];
    } while (high != timer[6]);
    return (u32)high << 16 | low;
}

s32 SendSerialBlock(const u16 *words, s32 count)
{
    while (count-- > 0) {
        s32 patience = 2000;

        *(volatile u16 *)SERIAL_SEND = *words++;
        *(volatile u16 *)SERIAL_CONTROL |= 0x80;
        while (*(volatile u16 *)SERIAL_CONTROL & 0x80) {
            if (--patience == 0)
                goto failed;
        }
        if (*(volatile u16 *)SERIAL_CONTROL & 0x40)
            goto failed;
    }
    return 0;

failed:
    *(volatile u16 *)SERIAL_CONTROL = 0x2000;
    return -1;
}

void SetBackdropColor(u32 red, u32 green, u32 blue)
{
    *(volatile u16 *)PALETTE_BASE = (red & 31) | (green & 31) << 5 | (blue & 31) << 10;
}

void PlotIndexedPixel(s32 x, s32 y, u8 color)
{
    volatile u16 *pair = (volatile u16 *)VRAM_BASE + y * 120 + (x >> 1);

    if (x & 1)
        *pair = (*pair & 0x00FF) | color << 8;
    else
        *pair = (*pair & 0xFF00) | color;
}

void ReadCartridge(u32 romOffset, u8 *buffer, u32 size)
{
    volatile struct CartridgeBus *bus = (volatile struct CartridgeBus *)0xA4600000;

    InvalidateDataCache(buffer, size);
    while (size != 0) {
        u32 chunk = size > 0x4000 ? 0x4000 : size;

        bus->ramAddress = (u32)buffer & 0x1FFFFFFF;
        bus->romAddress = 0x10000000 + romOffset;
        bus->writeLength = chunk - 1;
        while (bus->status & 3)
            ;
        buffer += chunk;
        romOffset += chunk;
        size -= chunk;
    }
}
