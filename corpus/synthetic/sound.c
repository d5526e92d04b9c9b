typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;

enum { VOICE_COUNT = 8 };
enum { VOICE_OFF, VOICE_ATTACK, VOICE_DECAY, VOICE_SUSTAIN, VOICE_RELEASE };

struct Instrument {
    const s8 *samples;
    u32 length;
    u32 loopLength;
    u8 attack;
    u8 decay;
    u8 sustain;
    u8 release;
};

struct Voice {
    const struct Instrument *instrument;
    u32 position;
    u32 rate;
    u8 stage;
    u8 level;
    u8 volume;
    s8 pan;
    u8 priority;
    u8 note;
};

struct Track {
    const u8 *cursor;
    const u8 *loopStart;
    struct Voice *voice;
    u32 rest;
    u8 instrument;
    u8 volume;
    s8 transpose;
    u8 repeats;
};

struct Jukebox {
    struct Track tracks[4];
    u16 song;
    u16 tempo;
    u16 tempoPhase;
    s16 volume;
    s16 fadeStep;
    u8 mutedTracks;
};

extern struct Voice gVoices[VOICE_COUNT];
extern struct Jukebox gJukebox;
extern const struct Instrument gInstruments[];
extern const u8 *const gSongTracks[][4];
extern const s16 gAdpcmSteps[64];

static const u16 sSemitoneRates[12] = { 4096, 4340, 4598, 4871, 5161, 5468, 5793, 6137, 6502, 6889, 7298, 7732 };

u16 GetPlayingSong(void)
{
    return gJukebox.song;
}

void SetTempo(u16 beatsPerMinute)
{
    gJukebox.tempo = beatsPerMinute * 256 / 150;
}

void FadeMusicOut(s32 frames)
{
    gJukebox.fadeStep = -(gJukebox.volume / frames + 1);
}

void ReleaseVoice(struct Voice *voice)
{
    if (voice != 0 && voice->stage != VOICE_OFF)
        voice->stage = VOICE_RELEASE;
}

void SilenceVoices(void)
{
    s32 i;

    for (i = 0; i < VOICE_COUNT; i++)
        gVoices[i].stage = VOICE_OFF;
}

u32 RateOfNote(u8 note)
{
    return (u32)sSemitoneRates[note % 12] << (note / 12) >> 5;
}

s8 PanFromScreenX(s16 x)
{
    if (x < 0)
        return -64;
    if (x >= 240)
        return 63;
    return (x - 120) * 8 / 15;
}

s16 SaturateSample(s32 sample)
{
    if (sample != (s16)sample)
        sample = 0x7FFF ^ (sample >> 31);
    return sample;
}

void BeepSquareChannel(u16 period, u8 duty, u8 volume)
{
    *(volatile u16 *)0x04000068 = volume << 12 | 0x200 | duty << 6;
    *(volatile u16 *)0x0400006C = 0x8000 | (2048 - period);
}

struct Voice *StealVoice(u8 priority)
{
    struct Voice *weakest = 0;
    struct Voice *voice;

    for (voice = gVoices; voice != gVoices + VOICE_COUNT; voice++) {
        if (voice->stage == VOICE_OFF)
            return voice;
        if (voice->priority > priority)
            continue;
        if (weakest == 0 || voice->priority < weakest->priority
            || (voice->priority == weakest->priority && voice->level < weakest->level))
            weakest = voice;
    }
    return weakest;
}

struct Voice *StrikeNote(u8 instrument, u8 note, u8 volume, s8 pan, u8 priority)
{
    struct Voice *voice = StealVoice(priority);

    if (voice != 0) {
        voice->instrument = &gInstruments[instrument];
        voice->position = 0;
        voice->rate = RateOfNote(note);
        voice->stage = VOICE_ATTACK;
        voice->level = 0;
        voice->volume = volume;
        voice->pan = pan;
        voice->priority = priority;
        voice->note = note;
    }
    return voice;
}

void PlayPositionalEffect(u8 instrument, s16 x)
{
    StrikeNote(instrument, 60, 200, PanFromScreenX(x), 5);
}

void StepEnvelope(struct Voice *voice)
{
    const struct Instrument *instrument = voice->instrument;
    s32 level = voice->level;

    if (voice->stage == VOICE_ATTACK) {
        level += instrument->attack;
        if (level >= 255) {
            level = 255;
            voice->stage = VOICE_DECAY;
        }
    } else if (voice->stage == VOICE_DECAY) {
        level = level * instrument->decay >> 8;
        if (level <= instrument->sustain) {
            level = instrument->sustain;
            voice->stage = VOICE_SUSTAIN;
        }
    } else if (voice->stage == VOICE_RELEASE) {
        level = level * instrument->release >> 8;
        if (level == 0)
            voice->stage = VOICE_OFF;
    }
    voice->level = level;
}

void MixVoice(struct Voice *voice, s16 *mix, s32 count)
{
    const struct Instrument *instrument = voice->instrument;
    s32 gain = voice->level * voice->volume >> 8;
    s32 leftGain = gain * (64 - voice->pan) >> 7;
    s32 rightGain = gain - leftGain;
    u32 position = voice->position;

    do {
        s32 sample = instrument->samples[position >> 12];

        *mix++ += sample * leftGain >> 4;
        *mix++ += sample * rightGain >> 4;
        position += voice->rate;
        if (position >> 12 >= instrument->length) {
            if (instrument->loopLength == 0) {
                voice->stage = VOICE_OFF;
                break;
            }
            position -= instrument->loopLength << 12;
        }
    } while (--count > 0);
    voice->position = position;
}

void RenderAudio(s8 *left, s8 *right)
{
    s16 mix[128];
    s32 i;

    for (i = 0; i < 128; i++)
        mix[i] = 0;
    for (i = 0; i < VOICE_COUNT; i++) {
        if (gVoices[i].stage != VOICE_OFF)
            MixVoice(&gVoices[i], mix, 64);
    }
    for (i = 0; i < 64; i++) {
        left[i] = SaturateSample(mix[i * 2] * 8) >> 8;
        right[i] = SaturateSample(mix[i * 2 + 1] * 8) >> 8;
    }
}

u32 AddEcho(s8 *samples, u32 count, s8 *history, u32 historySize, u32 cursor, u8 feedback)
{
    u32 i;

    for (i = 0; i < count; i++) {
        samples[i] = (samples[i] * (256 - feedback) + history[cursor] * feedback) >> 8;
        history[cursor] = samples[i];
        cursor = (cursor + 1) % historySize;
    }
    return cursor;
}

void DecodeAdpcm(s16 *out, const u8 *in, u32 count)
{
    s32 sample = 0;
    s32 index = 0;
    u32 i;

    for (i = 0; i < count; i++) {
        u8 code = i & 1 ? *in++ >> 4 : *in & 15;
        s32 delta = gAdpcmSteps[index] * ((code & 7) * 2 + 1) >> 3;

        sample = SaturateSample(code & 8 ? sample - delta : sample + delta);
        out[i] = sample;
        index += code & 4 ? (code & 3) * 2 + 2 : -1;
        if (index < 0)
            index = 0;
        else if (index > 63)
            index = 63;
    }
}

static u32 ReadDuration(const u8 **cursor)
{
    u32 value = 0;
    u8 byte;

    do {
        byte = *(*cursor)++;
        value = value << 7 | (byte & 0x7F);
    } while (byte & 0x80);
    return value;
}

void StepTrack(struct Track *track)
{
    while (track->rest == 0) {
        u8 command = *track->cursor++;

        if (command < 0x80) {
            ReleaseVoice(track->voice);
            track->voice = StrikeNote(track->instrument, command + track->transpose, track->volume * gJukebox.volume >> 8, 0, 2);
            track->rest = ReadDuration(&track->cursor);
            continue;
        }
        switch (command) {
        case 0xF0:
            track->instrument = *track->cursor++;
            break;
        case 0xF1:
            track->volume = *track->cursor++;
            break;
        case 0xF2:
            track->transpose = *track->cursor++;
            break;
        case 0xF3:
            SetTempo(*track->cursor++ * 2);
            break;
        case 0xF4:
            track->repeats = *track->cursor++;
            track->loopStart = track->cursor;
            break;
        case 0xF5:
            if (track->repeats == 0 || --track->repeats != 0)
                track->cursor = track->loopStart;
            break;
        case 0xFF:
            track->cursor = 0;
            return;
        }
    }
    track->rest--;
}

void StartSong(u16 song)
{
    s32 i;

    if (song == gJukebox.song && gJukebox.fadeStep == 0)
        return;
    for (i = 0; i < 4; i++) {
        ReleaseVoice(gJukebox.tracks[i].voice);
        gJukebox.tracks[i].cursor = gSongTracks[song][i];
        gJukebox.tracks[i].rest = 0;
        gJukebox.tracks[i].transpose = 0;
    }
    gJukebox.song = song;
    gJukebox.volume = 256;
    gJukebox.fadeStep = 0;
}

void UpdateJukebox(void)
{
    u8 i;

    gJukebox.volume += gJukebox.fadeStep;
    if (gJukebox.volume <= 0) {
        gJukebox.song = gJukebox.volume = gJukebox.fadeStep = 0;
        return;
    }
    for (gJukebox.tempoPhase += gJukebox.tempo; gJukebox.tempoPhase >= 256; gJukebox.tempoPhase -= 256) {
        for (i = 0; i < 4; i++) {
            if (gJukebox.tracks[i].cursor != 0 && !(gJukebox.mutedTracks >> i & 1))
                StepTrack(&gJukebox.tracks[i]);
        }
    }
}
