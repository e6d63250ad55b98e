<XnaContent>
  <Asset Type="Data.MapContent">
    <Forest><Reference>#forest</Reference></Forest>
  </Asset>
  <ExternalReferences>
    <ExternalReference ID="#forest" TargetType="Data.Forest">bin/DesktopGL/forest.xnb</ExternalReference>
  </ExternalReferences>
</XnaContent>
