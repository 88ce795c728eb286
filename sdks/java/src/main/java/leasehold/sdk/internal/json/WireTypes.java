package leasehold.sdk.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.NullNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.regex.Pattern;
import leasehold.sdk.internal.Checks;

/** The types that the wire format spells more strictly, or otherwise, than Jackson does. */
final class WireTypes extends SimpleModule {
  private static final long serialVersionUID = 1;
  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Beyond this, a short text such as 1e999999999 would stand for a gigabyte of digits. */
  private static final int MOST_DIGITS = 1000;

  WireTypes() {
    super("leasehold");
    setDeserializerModifier(new FiniteReader.Installer());
    fromText(Instant.class, text -> time(text).toInstant());
    fromText(OffsetDateTime.class, WireTypes::time);
    fromText(ZonedDateTime.class, text -> time(text).toZonedDateTime());
    fromText(LocalDate.class, LocalDate::parse);
    fromText(UUID.class, WireTypes::uuid);
    fromText(BigDecimal.class, WireTypes::decimal);
    toText(BigDecimal.class, value -> bounded(value).toPlainString());
    // Jackson would write {"done": false}, and the job would complete with its work still under
    // way.
    toText(
        Future.class,
        future -> {
          throw new IllegalArgumentException("it is a future; wait for its value");
        });
    addDeserializer(
        JsonNode.class,
        new JsonDeserializer<>() {
          @Override
          public JsonNode deserialize(JsonParser parser, DeserializationContext context)
              throws IOException {
            return Mappers.TREES.readTree(parser);
          }

          @Override
          public JsonNode getNullValue(DeserializationContext context) {
            return NullNode.getInstance();
          }
        });
  }

  private <T> void fromText(Class<T> type, Function<String, T> parse) {
    addDeserializer(
        type,
        new JsonDeserializer<>() {
          @Override
          public T deserialize(JsonParser parser, DeserializationContext context)
              throws IOException {
            var token = parser.currentToken();
            if (token != JsonToken.VALUE_STRING
                && !(type == BigDecimal.class && token.isNumeric())) {
              throw MismatchedInputException.from(parser, type, "Not a string");
            }
            try {
              return parse.apply(parser.getText());
            } catch (DateTimeException | IllegalArgumentException malformed) {
              throw MismatchedInputException.from(parser, type, malformed.getMessage());
            }
          }
        });
  }

  private <T> void toText(Class<T> type, Function<T, String> format) {
    addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator output, SerializerProvider provider)
              throws IOException {
            output.writeString(format.apply(value));
          }
        });
  }

  /** RFC 3339 allows a space in place of the T. */
  private static OffsetDateTime time(String text) {
    return OffsetDateTime.parse(text.replace(' ', 'T'));
  }

  private static UUID uuid(String text) {
    Checks.that(UUID_FORM.matcher(text).matches(), "not a UUID");
    return UUID.fromString(text);
  }

  private static BigDecimal decimal(String text) {
    Checks.that(text.length() <= MOST_DIGITS, "it has too many digits");
    return bounded(new BigDecimal(text));
  }

  private static BigDecimal bounded(BigDecimal value) {
    Checks.that(Math.abs((long) value.scale()) <= MOST_DIGITS, "it has too many digits");
    return value;
  }
}
