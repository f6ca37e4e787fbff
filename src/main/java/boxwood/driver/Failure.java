package boxwood.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;

/** A problem that has no place in a source file, such as a bad option or a missing tool. */
final class Failure extends RuntimeException {
  static final int ERROR_STATUS = 1;

  /** gcc uses this status for its own internal errors. */
  static final int INTERNAL_ERROR_STATUS = 4;

  private static final long serialVersionUID = 1L;

  Failure(String message) {
    super(message);
  }

  /** Says in one line what went wrong while working on {@code subject}; returns the exit status. */
  static int report(Throwable thrown, String subject, Caller caller) {
    Throwable cause = thrown instanceof UncheckedIOException io ? io.getCause() : thrown;
    int status = ERROR_STATUS;
    if (cause instanceof Failure || cause instanceof InvalidPathException) {
      caller.say("error: " + cause.getMessage());
    } else if (cause instanceof FileSystemException problem) {
      caller.say("error: " + problem.getFile() + ": " + reason(problem));
    } else if (cause instanceof IOException problem) {
      caller.say("error: " + reason(problem));
    } else if (cause instanceof OutOfMemoryError) {
      caller.say("error: out of memory while working on " + subject);
    } else {
      caller.say("internal error while working on " + subject + ": " + summarize(thrown));
      status = INTERNAL_ERROR_STATUS;
    }
    if ("1".equals(System.getenv("BOXWOOD_TRACE"))) {
      thrown.printStackTrace(caller.err());
    }
    return status;
  }

  static String reason(IOException problem) {
    return switch (problem) {
      case NoSuchFileException _ -> "No such file or directory";
      case AccessDeniedException _ -> "Permission denied";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(problem.getMessage());
    };
  }

  private static String summarize(Throwable thrown) {
    String summary = thrown.toString().replace('\n', ' ');
    for (StackTraceElement frame : thrown.getStackTrace()) {
      if (frame.getClassName().startsWith("boxwood.")) {
        return summary + " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
      }
    }
    return summary;
  }
}
