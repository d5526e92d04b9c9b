/* One text for a hunk, put into the sandbox and built. */
#ifndef PATCH_TRIAL_H
#define PATCH_TRIAL_H

#include "patch/hunk.h"
#include "patch/structs.h"
#include "project/image.h"

typedef struct {
    Patcher *patcher;
    const Match *match;
    Hunk hunk;
    const char *original; /* the C file's text */
    TextSpan guess;       /* a prototype that an earlier hunk made up for the function, to be put right */
    const char *markers;  /* the #line directives of the C file as a context */
    Growth growth;        /* of structs that earlier hunks invented, for the code being tried */
    LaidImage before;
    Bytes remainder;     /* the assembly's new object */
    const char *refusal; /* of the first try */
} Trial;

LaidImage trial_image(const Trial *trial, Bytes c_object, Bytes assembly_object);
bool trial_refuse(Trial *trial, const char *reason); /* returns false */
/* With no code, the site stays as it is. Each of the includes is a header's spelling. */
void trial_write(const Trial *trial, const char *code, Names includes);
ContextSource trial_source(const Trial *trial); /* the C file, as it was last written */
/* The includes, and after them each of the headers that the C file would still lack. */
Names trial_including(const Trial *trial, Names includes, Names headers);
/* Whether the build stays the same with the code, which is then left in the sandbox. */
bool trial_passes(Trial *trial, const char *code, Names includes);

#endif
