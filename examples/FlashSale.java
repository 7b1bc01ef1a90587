// A flash sale as the tutorials write it: buyers on threads, a Redis lock with a watchdog, and a stock.
// The lock is right. It is still lost in a long pause, and the last item is then sold twice.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

public final class FlashSale {
  private static final int STOCK = 1;
  private static final int BUYERS = 2;
  private static final long LEASE_MILLIS = 30_000;
  private static final String KEY = "lock:stock";
  private static final String IF_OWNED =
      "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call(unpack(ARGV, 2)) end return 0";
  private static final URI REDIS = URI.create(System.getenv("LOCKLAB_REDIS"));
  // It stands for the database, and has one byte for each order.
  private static final Path ORDERS = Path.of(System.getenv("LOCKLAB_DIR"), "orders");

  private FlashSale() {}

  // Gives the reply's line, which is all that these commands have.
  private static String call(String... words) {
    StringBuilder command = new StringBuilder("*").append(words.length).append("\r\n");
    for (String word : words) {
      command.append('$').append(word.length()).append("\r\n").append(word).append("\r\n");
    }
    try (Socket socket = new Socket(REDIS.getHost(), REDIS.getPort())) {
      socket.getOutputStream().write(command.toString().getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    } catch (IOException lost) {
      throw new UncheckedIOException(lost);
    }
  }

  private static void sell() throws IOException, InterruptedException {
    if (ORDERS.toFile().length() >= STOCK) {
      return;
    }
    Thread.sleep(2_000);
    Files.write(ORDERS, new byte[1], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    if (Files.size(ORDERS) > STOCK) {
      System.out.println("violated: more orders than there was stock");
    }
  }

  private static void buy(ScheduledExecutorService watchdog) {
    String token = UUID.randomUUID().toString();
    String lease = Long.toString(LEASE_MILLIS);
    if (!"+OK".equals(call("SET", KEY, token, "NX", "PX", lease))) {
      return;
    }
    Runnable renew = () -> call("EVAL", IF_OWNED, "1", KEY, token, "PEXPIRE", KEY, lease);
    Future<?> renewals =
        watchdog.scheduleWithFixedDelay(renew, LEASE_MILLIS / 3, LEASE_MILLIS / 3, TimeUnit.MILLISECONDS);
    System.out.println("enter");
    try {
      sell();
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    } finally {
      System.out.println("leave");
      renewals.cancel(false);
      call("EVAL", IF_OWNED, "1", KEY, token, "DEL", KEY);
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    ScheduledExecutorService watchdog = Executors.newSingleThreadScheduledExecutor();
    Thread[] buyers = new Thread[BUYERS];
    for (int place = 0; place < BUYERS; ++place) {
      buyers[place] = new Thread(() -> buy(watchdog));
      buyers[place].start();
    }
    for (Thread buyer : buyers) {
      buyer.join();
    }
    watchdog.shutdown();
  }
}
