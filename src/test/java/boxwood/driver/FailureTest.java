package boxwood.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureTest {
  private record Crash(String subject) implements Job {
    @Override
    public boolean run(Caller caller) {
      throw new IllegalStateException("two\nlines");
    }
  }

  @Test
  void anInternalErrorIsOneLineWithItsOwnStatus() {
    assumeTrue(System.getenv("BOXWOOD_TRACE") == null);
    var messages = new ByteArrayOutputStream();
    var stream = new PrintStream(messages, true, UTF_8);
    Caller caller = Caller.fromLauncher().withStreams(stream, stream);
    assertEquals(List.of(4), JobPool.start(List.of(new Crash("a.cfa")), caller).finish());
    String text = messages.toString(UTF_8);
    assertEquals(1, text.lines().count(), text);
    assertTrue(text.startsWith("boxwood: internal error while working on a.cfa"), text);
  }
}
