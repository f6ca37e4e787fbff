package boxwood.driver;

import java.io.IOException;

/** Work that can run beside other work. */
interface Job {
  /** What an internal error names as its place. */
  String subject();

  /** Returns false after telling the caller why it failed. */
  boolean run(Caller caller) throws IOException;
}
