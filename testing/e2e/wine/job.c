/* Usage: job.exe open|closed COMMAND_LINE
 * Runs a command as some MCP clients do, in a job whose processes die when it closes.
 * A process may leave an open job. */
#include <string.h>
#include <windows.h>

int main(int count, char **arguments) {
  if (count != 3) return 2;
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  if (strcmp(arguments[1], "open") == 0)
    limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  HANDLE job = CreateJobObjectA(NULL, NULL);
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  if (!SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) ||
      !CreateProcessA(NULL, arguments[2], NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup,
                      &child) ||
      !AssignProcessToJobObject(job, child.hProcess))
    return 3;
  ResumeThread(child.hThread);
  DWORD code = 4;
  if (WaitForSingleObject(child.hProcess, 60000) == WAIT_OBJECT_0)
    GetExitCodeProcess(child.hProcess, &code);
  TerminateJobObject(job, 0);
  return (int)code;
}
