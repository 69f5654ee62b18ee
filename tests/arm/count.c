/* A qemu plugin that counts instructions, and prints the total whenever the program calls getppid().
 * Debian ships no header for plugins; these declarations are qemu 7.2's, as in Bookworm. */
#include <stdint.h>
#include <stdio.h>

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, void (*callback)(uint64_t, unsigned, int64_t));
size_t qemu_plugin_tb_n_insns(const void *block);

enum { AARCH64_GETPPID = 173 };
int qemu_plugin_version = 1;
static uint64_t total;

static void executed(unsigned cpu, void *length) { total += (uintptr_t)length; }

static void translated(uint64_t id, void *block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, executed, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void called(uint64_t id, unsigned cpu, int64_t number) {
    if (number == AARCH64_GETPPID) dprintf(1, "%lu\n", total);
}

int qemu_plugin_install(uint64_t id) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    qemu_plugin_register_vcpu_syscall_cb(id, called);
    return 0;
}
