package leasehold.sdk.internal.json;

import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AccessorNamingStrategy;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.DefaultAccessorNamingStrategy;

/** Keeps Jackson from taking a record's helper methods, such as getTotal(), for fields. */
final class ComponentsOnly extends DefaultAccessorNamingStrategy.Provider {
  private static final long serialVersionUID = 1;

  @Override
  public AccessorNamingStrategy forRecord(MapperConfig<?> config, AnnotatedClass type) {
    return new DefaultAccessorNamingStrategy.RecordNaming(config, type) {
      @Override
      public String findNameForRegularGetter(AnnotatedMethod method, String name) {
        return _fieldNames.contains(name) || isAskedFor(method)
            ? super.findNameForRegularGetter(method, name)
            : null;
      }

      @Override
      public String findNameForIsGetter(AnnotatedMethod method, String name) {
        return isAskedFor(method) ? super.findNameForIsGetter(method, name) : null;
      }
    };
  }

  private static boolean isAskedFor(AnnotatedMethod method) {
    return method.hasAnnotation(JsonProperty.class) || method.hasAnnotation(JsonGetter.class);
  }
}
