/* A module that does what pam_unix does with the two passwords, but stores nothing. With the
 * argument "old", it asks for the old one in the first pass. */

#include <security/pam_ext.h>
#include <security/pam_modules.h>
#include <string.h>

int pam_sm_chauthtok(pam_handle_t *pam, int flags, int argc, const char **argv) {
    const char *token;
    if (flags & PAM_PRELIM_CHECK) {
        int asks = argc > 0 && !strcmp(argv[0], "old");
        return asks ? pam_get_authtok(pam, PAM_OLDAUTHTOK, &token, NULL) : PAM_SUCCESS;
    }
    int status = pam_get_authtok(pam, PAM_AUTHTOK, &token, NULL);
    if (status == PAM_SUCCESS)
        pam_info(pam, "stored %zu bytes", strlen(token));
    return status;
}
