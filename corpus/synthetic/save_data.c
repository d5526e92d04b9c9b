typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { SAVE_MAGIC = 0x4C425356, SAVE_VERSION = 4, SLOT_SIZE = 0x800, SRAM_BASE = 0x0E000000 };
enum { SAVE_OK, SAVE_EMPTY, SAVE_DAMAGED, SAVE_TOO_NEW };

struct SaveHeader {
    u32 magic;
    u32 serial;
    u16 checksum;
    u8 version;
};

struct HighScore {
    u32 points;
    u8 initials[3];
    u8 stage;
};

struct SaveBody {
    u8 name[8];
    u8 hours;
    u8 minutes;
    u8 seconds;
    u8 frames;
    u16 room;
    u16 options;
    u32 coins;
    struct HighScore scores[8];
};

struct BitStream {
    u8 *bytes;
    u32 position;
};

extern struct SaveBody gSave;
extern u32 gSaveSerial;
extern u32 gCoinMask;
extern u8 gSaveDirty;

extern void ShowMessage(u16 message);

static const char sPasswordAlphabet[] = "BCDFGHJKLMNPQRSTVWXYZ23456789+-=";

void MarkSaveDirty(void)
{
    gSaveDirty = 1;
}

u32 GetSavedCoins(void)
{
    return gSave.coins ^ gCoinMask;
}

u32 SlotOffset(u8 slot, u8 backup)
{
    return (slot * 2 + backup) * SLOT_SIZE + 0x100;
}

u32 LoadBigEndianWord(const u8 *bytes)
{
    return (u32)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

u8 *StoreLittleEndianHalfword(u8 *bytes, u16 value)
{
    bytes[0] = value;
    bytes[1] = value >> 8;
    return bytes + 2;
}

void ReadSram(u32 offset, void *buffer, u32 size)
{
    const volatile u8 *sram = (const volatile u8 *)SRAM_BASE + offset;
    u8 *out = buffer;

    while (size--)
        *out++ = *sram++;
}

s32 WriteSramVerified(u32 offset, const void *buffer, u32 size)
{
    volatile u8 *sram = (volatile u8 *)SRAM_BASE + offset;
    const u8 *in = buffer;
    s32 attempts = 0;
    u32 i;

retry:
    for (i = 0; i < size; i++)
        sram[i] = in[i];
    for (i = 0; i < size; i++) {
        if (sram[i] != in[i]) {
            if (++attempts < 3)
                goto retry;
            return 0;
        }
    }
    return 1;
}

u16 SaveChecksum(const void *buffer, s32 size)
{
    const u8 *bytes = buffer;
    u16 crc = 0xFFFF;
    s32 i, bit;

    for (i = 0; i < size; i++) {
        crc ^= bytes[i] << 8;
        for (bit = 0; bit < 8; bit++)
            crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
    }
    return crc;
}

void ScrambleWords(u32 *words, u32 count, u32 key)
{
    u32 *end = words + count;

    while (words < end) {
        *words++ ^= key;
        key = (key << 5 | key >> 27) + 0x3779;
    }
}

s32 InspectSaveCopy(u32 offset, struct SaveBody *body, u32 *serial)
{
    struct SaveHeader header;

    ReadSram(offset, &header, sizeof header);
    if (header.magic != SAVE_MAGIC)
        return SAVE_EMPTY;
    if (header.version > SAVE_VERSION)
        return SAVE_TOO_NEW;
    ReadSram(offset + sizeof header, body, sizeof *body);
    if (SaveChecksum(body, sizeof *body) != header.checksum)
        return SAVE_DAMAGED;
    *serial = header.serial;
    return SAVE_OK;
}

s32 LoadSaveSlot(u8 slot)
{
    struct SaveBody scratch;
    u32 serials[2];
    s32 first = InspectSaveCopy(SlotOffset(slot, 0), &scratch, &serials[0]);
    s32 second = InspectSaveCopy(SlotOffset(slot, 1), &scratch, &serials[1]);
    u8 newest;

    if (first != SAVE_OK && second != SAVE_OK)
        return first > second ? first : second;
    if (first == SAVE_DAMAGED || second == SAVE_DAMAGED)
        ShowMessage(7);
    newest = first != SAVE_OK || (second == SAVE_OK && serials[1] > serials[0]);
    return InspectSaveCopy(SlotOffset(slot, newest), &gSave, &gSaveSerial);
}

s32 StoreSaveSlot(u8 slot)
{
    struct SaveHeader header;
    u32 offset = SlotOffset(slot, ++gSaveSerial & 1);

    header.magic = SAVE_MAGIC;
    header.serial = gSaveSerial;
    header.version = SAVE_VERSION;
    header.checksum = SaveChecksum(&gSave, sizeof gSave);
    if (!WriteSramVerified(offset + sizeof header, &gSave, sizeof gSave) || !WriteSramVerified(offset, &header, sizeof header))
        return 0;
    gSaveDirty = 0;
    return 1;
}

void EraseSaveSlot(u8 slot)
{
    u32 zero = 0;

    WriteSramVerified(SlotOffset(slot, 0), &zero, 4);
    WriteSramVerified(SlotOffset(slot, 1), &zero, 4);
}

void UpgradeSave(struct SaveBody *body, u8 version)
{
    s32 i;

    switch (version) {
    case 1:
        body->options = (body->options & 0xFF) | 0x300;
    case 2:
        if (body->room >= 40)
            body->room += 6;
    case 3:
        for (i = 0; i < 8; i++)
            body->scores[i].points *= 10;
        MarkSaveDirty();
    }
}

void TickPlayClock(void)
{
    if (gSave.hours == 99 && gSave.minutes == 59)
        return;
    if (++gSave.frames < 60)
        return;
    gSave.frames = 0;
    if (++gSave.seconds < 60)
        return;
    gSave.seconds = 0;
    if (++gSave.minutes == 60) {
        gSave.minutes = 0;
        gSave.hours++;
    }
}

u32 GetPlaySeconds(void)
{
    return gSave.hours * 3600 + gSave.minutes * 60 + gSave.seconds;
}

void ResetHighScores(void)
{
    s32 rank, letter;

    for (rank = 0; rank < 8; rank++) {
        gSave.scores[rank].points = 40000 - rank * 5000;
        gSave.scores[rank].stage = 4 - rank / 2;
        for (letter = 0; letter < 3; letter++)
            gSave.scores[rank].initials[letter] = 'A' + rank;
    }
}

s32 InsertHighScore(u32 points, u8 stage)
{
    s32 rank = 7;

    if (points <= gSave.scores[rank].points)
        return -1;
    while (rank > 0 && points > gSave.scores[rank - 1].points) {
        gSave.scores[rank] = gSave.scores[rank - 1];
        rank--;
    }
    gSave.scores[rank].points = points;
    gSave.scores[rank].stage = stage;
    return rank;
}

void PutStreamBits(struct BitStream *stream, u32 value, u8 width)
{
    for (; width != 0; width--, value >>= 1, stream->position++) {
        u8 *byte = &stream->bytes[stream->position >> 3];

        if ((stream->position & 7) == 0)
            *byte = 0;
        *byte |= (value & 1) << (stream->position & 7);
    }
}

u32 TakeStreamBits(struct BitStream *stream, s32 width)
{
    u32 value = 0;
    s32 i;

    for (i = 0; i < width; i++) {
        if (stream->bytes[stream->position / 8] & 1 << stream->position % 8)
            value |= 1u << i;
        stream->position++;
    }
    return value;
}

void MakePassword(char *out)
{
    u8 packed[8];
    struct BitStream stream;
    s32 i;

    stream.bytes = packed;
    stream.position = 0;
    PutStreamBits(&stream, gSave.room, 10);
    PutStreamBits(&stream, GetSavedCoins(), 22);
    PutStreamBits(&stream, SaveChecksum(packed, 4), 8);
    stream.position = 0;
    for (i = 0; i < 8; i++)
        out[i] = sPasswordAlphabet[(TakeStreamBits(&stream, 5) + i * 7) & 31];
    out[8] = 0;
}

u32 PackRuns(u8 *out, const u8 *in, u32 size)
{
    u32 written = 0;
    u32 read = 0;

    while (read < size) {
        u8 value = in[read++];
        u8 run = 1;

        while (read < size && in[read] == value && run < 255) {
            run++;
            read++;
        }
        if (run > 2 || value == 0xFE) {
            out[written++] = 0xFE;
            out[written++] = run;
        } else if (run == 2) {
            out[written++] = value;
        }
        out[written++] = value;
    }
    return written;
}
