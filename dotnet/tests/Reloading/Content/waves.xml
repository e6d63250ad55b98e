<XnaContent>
  <Asset Type="System.Collections.Generic.List[int]">1 2</Asset>
</XnaContent>
