/* Prints va_list, va_start and va_arg as the compiler's own stdarg.h would have them. */
#include "spell/printer.h"

const char *start_va_list(Printer *printer) {
    const Unit *unit = printer->unit;
    Arena *arena = printer->lift->arena;
    bool is_builtin = behaves(printer->lift, BEHAVIOUR_BUILTIN_VA_LIST);
    if (!unit->params.count)
        decline(printer->lift, "variadic function with no named parameter");
    const char *name = printer->va_list = printer->spellings[unit->va_list->id];
    const char *last = printer->spellings[LAST(unit->params)->id];
    if (!printer->scope || !scope_has_name(printer->scope, "va_list")) {
        text_format(&printer->typedefs, "typedef %sva_list;\n", is_builtin ? "__builtin_va_list " : "void *");
        text_format(&printer->why, "va_list: needed by %s\n", name);
    }
    if (unit->va_list->type->kind == TYPE_ARRAY)
        printer->spellings[unit->va_list->id] = arena_format(arena, "((void **)&%s)", name);
    if (is_builtin)
        return arena_format(arena, "    __builtin_va_start(%s, %s);\n", name, last);
    if (behaves(printer->lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS))
        return arena_format(arena, "    %s = (va_list)(&%s + 1);\n", name, last);
    return arena_format(arena, "    %s = (va_list)__builtin_next_arg(%s);\n", name, last);
}

static void define_va_arg(Printer *printer) {
    const char *start =
        behaves(printer->lift, BEHAVIOUR_PACKS_PAIRS)
            ? "(char *)list"
            : "(char *)(((int)list + (sizeof(type) > 4 ? 7 : 3)) & (sizeof(type) > 4 ? -8 : -4))";
    text_format(&printer->typedefs,
                behaves(printer->lift, BEHAVIOUR_LACKS_GNU_EXTENSIONS)
                    ? "#define va_arg(list, type) ((type *)(list = %s + sizeof(type)))[-1]\n"
                    : "#define va_arg(list, type) (list = %s + sizeof(type), *(type *)((char *)list - "
                      "sizeof(type)))\n",
                start);
    text_format(&printer->why, "va_arg: needed by %s\n", printer->va_list);
    printer->has_va_arg = true;
}

void print_va_arg(Printer *printer, const Type *type) {
    bool is_builtin = behaves(printer->lift, BEHAVIOUR_BUILTIN_VA_LIST);
    if (!is_builtin && !printer->has_va_arg && !(printer->scope && scope_macro(printer->scope, "va_arg")))
        define_va_arg(printer);
    text_format(&printer->body, "%sva_arg(%s, %s)", is_builtin ? "__builtin_" : "", printer->va_list,
                declare(printer, type, "", printer->unit->name));
}
