/* Changes a password through Linux-PAM with a private configuration folder:
 *
 *     application FOLDER USER GECOS FLAGS
 *
 * It prints each prompt, message and log line, reads answers from standard input, and waits for
 * that to close. It stands in for the name service and the log, so the machine's are not used. */

#include <pwd.h>
#include <security/pam_appl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ANSWER = 1 << 16 };

static char *gecos;

int getpwnam_r(const char *name, struct passwd *entry, char *buffer, size_t size,
               struct passwd **found) {
    (void)buffer, (void)size;
    *entry = (struct passwd){.pw_name = (char *)name, .pw_gecos = gecos};
    *found = strcmp(name, "unknown") ? entry : NULL;
    return 0;
}

/* libpam calls one or the other, depending on how it was built. */
#define PRINT_LOG(format)                                                                          \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    printf("log: "), vprintf(format, values), printf("\n");                                        \
    va_end(values)

void syslog(int priority, const char *format, ...) {
    (void)priority;
    PRINT_LOG(format);
}

void __syslog_chk(int priority, int flag, const char *format, ...) {
    (void)priority, (void)flag;
    PRINT_LOG(format);
}

/* Unbuffered, so that the only copy is the one that libpam is given. */
static char *read_line(void) {
    char *line = calloc(MAX_ANSWER, 1);
    for (char *at = line; at < line + MAX_ANSWER - 1 && read(0, at, 1) == 1; at++) {
        if (*at == '\n') {
            *at = 0;
            return line;
        }
    }
    free(line);
    return NULL;
}

static int converse(int count, const struct pam_message **messages, struct pam_response **answers,
                    void *data) {
    (void)data;
    *answers = calloc(count, sizeof **answers);
    for (int index = 0; index < count; index++) {
        int asks = messages[index]->msg_style == PAM_PROMPT_ECHO_OFF;
        printf("%s: %s\n", asks ? "prompt" : "message", messages[index]->msg);
        if (asks && !((*answers)[index].resp = read_line())) {
            free(*answers);
            *answers = NULL;
            return PAM_CONV_ERR;
        }
    }
    return PAM_SUCCESS;
}

int main(int argc, char **argv) {
    struct pam_conv conversation = {converse, NULL};
    pam_handle_t *pam;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc != 5 || pam_start_confdir("test", argv[2], &conversation, argv[1], &pam))
        return 2;
    gecos = argv[3];
    int status = pam_chauthtok(pam, atoi(argv[4]));
    pam_end(pam, status);
    printf("status: %d\n", status);
    for (char unused; read(0, &unused, 1) == 1;) {}
    return 0;
}
